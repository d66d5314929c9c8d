// Local memory that a kernel captures like a local accessor, and uses like a variable.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/handler.hpp>
#include <sycl/multi_ptr.hpp>

#include <cstddef>
#include <cstdint>

#define SYCL_EXT_ONEAPI_WORK_GROUP_MEMORY 1

namespace sycl::ext::oneapi::experimental {

struct indeterminate_t {};
inline constexpr indeterminate_t indeterminate;

template <typename DataT, typename PropertyListT = empty_properties_t>
class work_group_memory : sycl::detail::local_block {
  static_assert(std::is_same_v<PropertyListT, empty_properties_t>,
                "no property applies to work_group_memory");

  template <typename T>
  static constexpr bool is_unbounded = std::is_array_v<T> && std::extent_v<T> == 0;

public:
  using value_type = std::remove_all_extents_t<DataT>;

  /// It stands for no memory until another is assigned to it.
  work_group_memory(const indeterminate_t &) noexcept {}
  template <typename T = DataT, std::enable_if_t<!is_unbounded<T>, int> = 0>
  work_group_memory(handler &cgh) {
    reserve(cgh, sizeof(T));
  }
  template <typename T = DataT, std::enable_if_t<is_unbounded<T>, int> = 0>
  work_group_memory(std::size_t num, handler &cgh) {
    reserve(cgh, sycl::detail::bytes_of<std::remove_extent_t<T>>(num));
  }

  DataT *operator&() const noexcept { return reinterpret_cast<DataT *>(first()); }
  operator DataT &() const noexcept { return *operator&(); }

  template <typename T = DataT, std::enable_if_t<!std::is_array_v<T>, int> = 0>
  const work_group_memory &operator=(const DataT &value) const {
    *first() = value;
    return *this;
  }

  template <access::decorated IsDecorated = access::decorated::no>
  local_ptr<value_type, IsDecorated> get_multi_ptr() const noexcept {
    return local_ptr<value_type, IsDecorated>(first());
  }

private:
  friend class sycl::handler;

  void reserve(handler &commands, std::size_t size) {
    slot = sycl::detail::reserve_local_memory(commands, size, alignof(value_type));
    bytes = size;
  }

  value_type *first() const noexcept {
    char *address = static_cast<char *>(__spoke_local_memory()) + slot.offset;
    if constexpr (alignof(value_type) > sycl::detail::local_slot::most_alignment)
      address += -reinterpret_cast<std::uintptr_t>(address) % alignof(value_type);
    return reinterpret_cast<value_type *>(address);
  }
};

} // namespace sycl::ext::oneapi::experimental
