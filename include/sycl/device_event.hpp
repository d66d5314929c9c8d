// Copies between global and local memory by a whole work-group, and the event that ends them.
#pragma once

#include <sycl/detail/builder.hpp>
#include <sycl/detail/work_item_position.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {
namespace detail {
template <int Dimensions> class work_group_copies;
}

/// By the time that a work-item has the event, it has done its share of the copy or started it.
class device_event {
public:
  void wait() noexcept { wait_for_all(); }

private:
  friend struct detail::builder;
  template <int> friend class detail::work_group_copies;
  constexpr explicit device_event(detail::calling_item) noexcept {}

  static void wait_for_all() noexcept {
    if (__spoke_has_special_units()) __spoke_finish_copies();
    __spoke_work_group_barrier();
  }
};

namespace detail {

/// The members that group and nd_item share.
template <int Dimensions> class work_group_copies {
  template <typename To, typename From>
  using if_copyable = std::enable_if_t<std::is_same_v<To, std::remove_const_t<From>>, device_event>;

public:
  template <typename To, access::decorated ToForm, typename From, access::decorated FromForm>
  if_copyable<To, From> async_work_group_copy(local_ptr<To, ToForm> dest,
                                              global_ptr<From, FromForm> src, std::size_t count,
                                              std::size_t src_stride = 1) const noexcept {
    return copy<true>(dest.get(), 1, src.get(), src_stride, count);
  }
  template <typename To, access::decorated ToForm, typename From, access::decorated FromForm>
  if_copyable<To, From> async_work_group_copy(global_ptr<To, ToForm> dest,
                                              local_ptr<From, FromForm> src, std::size_t count,
                                              std::size_t dest_stride = 1) const noexcept {
    return copy<false>(dest.get(), dest_stride, src.get(), 1, count);
  }

  // With the element type spelt out, these take whatever converts to the legacy pointers.
  template <typename T>
  device_event async_work_group_copy(local_ptr<T> dest, global_ptr<T> src, std::size_t count,
                                     std::size_t src_stride = 1) const noexcept {
    return copy<true>(dest.get(), 1, src.get(), src_stride, count);
  }
  template <typename T>
  device_event async_work_group_copy(global_ptr<T> dest, local_ptr<T> src, std::size_t count,
                                     std::size_t dest_stride = 1) const noexcept {
    return copy<false>(dest.get(), dest_stride, src.get(), 1, count);
  }

  template <typename... Events> void wait_for(Events...) const noexcept {
    static_assert((std::is_same_v<Events, device_event> && ...), "wait_for takes device_events");
    device_event::wait_for_all();
  }

private:
  template <bool ToLocal, typename T>
  static device_event copy(T *to, std::size_t to_stride, const T *from, std::size_t from_stride,
                           std::size_t count) noexcept {
    constexpr std::size_t piece = alignof(T) < 16 ? alignof(T) : 16;
    const std::size_t items = position::local_size<Dimensions>().size();
    for (std::size_t i = position::local_linear_id<Dimensions>(); i < count; i += items) {
      char *const target = reinterpret_cast<char *>(to + i * to_stride);
      const char *const source = reinterpret_cast<const char *>(from + i * from_stride);
      if (ToLocal && piece >= 4 && __spoke_has_special_units()) {
        for (std::size_t done = 0; done < sizeof(T); done += piece)
          __spoke_start_copy(target + done, source + done, piece);
      } else {
        __spoke_copy_by_each(target, source, sizeof(T), alignof(T));
      }
    }
    return builder::current<device_event>();
  }
};

} // namespace detail
} // namespace sycl
