// A variable of which each work-group has its own, in local memory.
#pragma once

#include <spoke/intrinsics.hpp>

#include <type_traits>

#define SYCL_EXT_ONEAPI_WORK_GROUP_STATIC 1

namespace sycl::ext::oneapi::experimental {

/// The object only names the variable, by its address, and gives it its alignment.
template <typename T> class alignas(T) work_group_static final {
  static_assert(std::is_trivially_default_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "nothing constructs or destroys a work_group_static");

public:
  work_group_static() = default;
  work_group_static(const work_group_static &) = delete;
  work_group_static &operator=(const work_group_static &) = delete;

  T *operator&() const noexcept {
    return static_cast<T *>(__spoke_local_variable(this, sizeof(T)));
  }
  operator T &() const noexcept { return *operator&(); }

  template <typename U = T, std::enable_if_t<!std::is_array_v<U>, int> = 0>
  const work_group_static &operator=(const T &value) const noexcept {
    *operator&() = value;
    return *this;
  }
};

} // namespace sycl::ext::oneapi::experimental
