// An array in the local memory of each work-group.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/detail/accessor_interface.hpp>
#include <sycl/detail/buffer_window.hpp>
#include <sycl/detail/handler_core.hpp>
#include <sycl/multi_ptr.hpp>
#include <sycl/property_list.hpp>

namespace sycl {
namespace detail {

template <int Dimensions> class local_place {
public:
  /// No property applies to local memory.
  template <typename Property> bool has_property() const noexcept { return false; }
  template <typename Property> Property get_property() const {
    return property_list().get_property<Property>();
  }

protected:
  friend struct accessor_access;
  static constexpr access::address_space space = access::address_space::local_space;
  template <typename T> using iterator_to = T *;

  local_place() = default;
  local_place(handler &group, const range<Dimensions> &extent, std::size_t element_bytes,
              std::size_t alignment)
      : slot_(reserve_local_memory(group, checked_bytes(element_bytes, padded(extent, 1)),
                                   alignment)),
        extent_(extent) {
    // A launch whose strides would not fit is refused for its size.
    if constexpr (Dimensions > 1)
      slot_.row_bytes = static_cast<std::uint32_t>(extent[Dimensions - 1] * element_bytes);
    if constexpr (Dimensions > 2)
      slot_.slice_bytes = static_cast<std::uint32_t>(extent[1] * slot_.row_bytes);
  }

  template <typename T> T *element_at(const id<Dimensions> &index) const noexcept {
    char *row = static_cast<char *>(__spoke_local_memory()) + slot_.offset;
    if constexpr (alignof(T) > local_slot::most_alignment)
      row += -reinterpret_cast<std::uintptr_t>(row) % alignof(T);
#ifdef __clang__
#if __has_feature(address_sanitizer)
    __spoke_red_zone(row + extent_.size() * sizeof(T), local_slot::red_zone_bytes);
#endif
#endif
    if constexpr (Dimensions > 2) row += index[0] * slot_.slice_bytes;
    if constexpr (Dimensions > 1) row += index[Dimensions - 2] * slot_.row_bytes;
    return reinterpret_cast<T *>(row) + index[Dimensions - 1];
  }
  template <typename T> T *first_iterator() const noexcept {
    if (!__spoke_on_device() && extent_.size() == 0) return nullptr;
    return element_at<T>(id<Dimensions>());
  }

  std::size_t identity() const noexcept { return slot_.offset * 31 + extent_.size(); }
  bool same_as(const local_place &other) const noexcept {
    return slot_.offset == other.slot_.offset && extent_ == other.extent_;
  }

  local_slot slot_;
  range<Dimensions> extent_;
};

template <typename DataT, int Dimensions, bool IsAtomic>
class local_accessor_base : public accessor_interface<local_place<at_least_one(Dimensions)>, DataT,
                                                      Dimensions, IsAtomic> {
  static constexpr int rank = at_least_one(Dimensions);
  using base = accessor_interface<local_place<rank>, DataT, Dimensions, IsAtomic>;

public:
  template <access::decorated IsDecorated>
  using accessor_ptr = multi_ptr<DataT, access::address_space::local_space, IsDecorated>;

  local_accessor_base() = default;
  template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
  local_accessor_base(handler &commandGroupHandlerRef, const property_list & /*propList*/ = {})
      : base(commandGroupHandlerRef, range<1>(1), sizeof(DataT), alignof(DataT)) {}
  template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
  local_accessor_base(range<rank> allocationSize, handler &commandGroupHandlerRef,
                      const property_list & /*propList*/ = {})
      : base(commandGroupHandlerRef, allocationSize, sizeof(DataT), alignof(DataT)) {}

  local_ptr<DataT> get_pointer() const noexcept { return this->begin(); }
  template <access::decorated IsDecorated>
  accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->begin());
  }

protected:
  explicit local_accessor_base(const local_place<rank> &place) : base(place) {}
};

} // namespace detail

template <typename DataT, int Dimensions = 1>
class local_accessor : public detail::local_accessor_base<DataT, Dimensions, false> {
  using base = detail::local_accessor_base<DataT, Dimensions, false>;

public:
  using base::base;
  local_accessor() = default;

  template <typename T, std::enable_if_t<std::is_same_v<const T, DataT>, int> = 0>
  local_accessor(const local_accessor<T, Dimensions> &other)
      : base(static_cast<const detail::local_place<detail::at_least_one(Dimensions)> &>(other)) {}

  SPOKE_ACCESSOR_ASSIGNMENTS(local_accessor, Dimensions == 0 && !std::is_const_v<DataT>)
};

} // namespace sycl

template <typename DataT, int Dimensions>
struct std::hash<sycl::local_accessor<DataT, Dimensions>>
    : sycl::detail::hash_accessor<sycl::local_accessor<DataT, Dimensions>> {};
