// A work-item of a kernel that runs over an nd_range.
#pragma once

#include <sycl/group.hpp>
#include <sycl/nd_range.hpp>

namespace sycl {

namespace ext::oneapi::experimental {
template <int Dimensions> class root_group;
} // namespace ext::oneapi::experimental

/// Has no data: it always describes the calling work-item.
template <int Dimensions = 1> class nd_item : public detail::work_group_copies<Dimensions> {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  id<Dimensions> get_global_id() const noexcept {
    return detail::position::global_id<Dimensions>() + get_offset();
  }
  std::size_t get_global_id(int dimension) const noexcept { return get_global_id()[dimension]; }
  /// Counts from the offset.
  std::size_t get_global_linear_id() const noexcept {
    return detail::linearize(detail::position::global_id<Dimensions>(), get_global_range());
  }

  SPOKE_POSITION_QUERY(id<Dimensions>, get_local_id, local_id)
  std::size_t get_local_linear_id() const noexcept {
    return detail::position::local_linear_id<Dimensions>();
  }

  group<Dimensions> get_group() const noexcept {
    return detail::builder::current<group<Dimensions>>();
  }
  std::size_t get_group(int dimension) const noexcept {
    return detail::position::group_id<Dimensions>()[dimension];
  }
  std::size_t get_group_linear_id() const noexcept {
    return detail::position::group_linear_id<Dimensions>();
  }
  sub_group get_sub_group() const noexcept { return detail::builder::current<sub_group>(); }
  ext::oneapi::experimental::root_group<Dimensions> ext_oneapi_get_root_group() const noexcept {
    return detail::builder::current<ext::oneapi::experimental::root_group<Dimensions>>();
  }

  SPOKE_POSITION_QUERY(range<Dimensions>, get_group_range, group_count)
  SPOKE_POSITION_QUERY(range<Dimensions>, get_global_range, global_size)
  SPOKE_POSITION_QUERY(range<Dimensions>, get_local_range, local_size)
  SPOKE_POSITION_QUERY(id<Dimensions>, get_offset, global_offset)

  nd_range<Dimensions> get_nd_range() const noexcept {
    return {get_global_range(), get_local_range(), get_offset()};
  }

  // SYCL 1.2.1.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __spoke_work_group_barrier();
  }
  template <access_mode Mode = access_mode::read_write>
  void mem_fence(access::fence_space space = access::fence_space::global_and_local) const noexcept {
    get_group().template mem_fence<Mode>(space);
  }

  friend bool operator==(const nd_item &, const nd_item &) noexcept { return true; }
  friend bool operator!=(const nd_item &, const nd_item &) noexcept { return false; }

private:
  friend struct detail::builder;
  constexpr explicit nd_item(detail::calling_item) noexcept {}
};

} // namespace sycl
