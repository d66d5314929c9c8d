// A global variable of which each device has its own copy, in each context.
#pragma once

#include <sycl/handler.hpp>

#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL 1

namespace sycl {
namespace ext::oneapi::experimental {

/// The host's object holds the first value of each copy. Only kernels and copies reach those.
template <typename T> class device_global {
  static_assert(std::is_trivially_destructible_v<T>, "no device ever destroys a device_global");

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() = default;
  template <typename... Arguments>
  constexpr explicit device_global(Arguments &&...arguments)
      : first_value_{static_cast<Arguments &&>(arguments)...} {}
  device_global(const device_global &) = delete;
  device_global &operator=(const device_global &) = delete;

  T &get() noexcept { return *static_cast<T *>(__spoke_device_global(this, sizeof(T))); }
  const T &get() const noexcept {
    return *static_cast<const T *>(__spoke_device_global(this, sizeof(T)));
  }
  operator T &() noexcept { return get(); }
  operator const T &() const noexcept { return get(); }

  device_global &operator=(const T &newValue) noexcept {
    get() = newValue;
    return *this;
  }

  decltype(auto) operator[](std::ptrdiff_t index) noexcept { return get()[index]; }
  decltype(auto) operator[](std::ptrdiff_t index) const noexcept { return get()[index]; }
  T &operator->() noexcept { return get(); }
  const T &operator->() const noexcept { return get(); }

private:
  T first_value_{};
};

} // namespace ext::oneapi::experimental

template <typename T>
inline constexpr bool detail::is_device_global<ext::oneapi::experimental::device_global<T>> = true;

} // namespace sycl
