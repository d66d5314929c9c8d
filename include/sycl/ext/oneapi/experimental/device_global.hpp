// A global variable of which each device has its own copy, in each context.
#pragma once

#include <sycl/handler.hpp>
#include <sycl/multi_ptr.hpp>

#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL 1

namespace sycl {
namespace ext::oneapi::experimental {

// A device_global's properties allow what every one here already does, so none has an effect.
template <typename... Properties> struct properties {
  constexpr properties(Properties...) noexcept {}
};
using empty_properties_t = properties<>;

enum class host_access_enum { read, write, read_write, none };
struct device_image_scope_key {};
template <host_access_enum> struct host_access_key {};

inline constexpr device_image_scope_key device_image_scope;
template <host_access_enum Access> inline constexpr host_access_key<Access> host_access;
inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write = host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;

/// The host's object holds the first value of each copy. Only kernels and copies reach those.
template <typename T, typename Properties = empty_properties_t> class device_global {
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
  template <access::decorated IsDecorated> global_ptr<T, IsDecorated> get_multi_ptr() noexcept {
    return global_ptr<T, IsDecorated>(__builtin_addressof(get()));
  }
  template <access::decorated IsDecorated>
  global_ptr<const T, IsDecorated> get_multi_ptr() const noexcept {
    return global_ptr<const T, IsDecorated>(__builtin_addressof(get()));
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

template <typename T, typename Properties>
inline constexpr bool
    detail::is_device_global<ext::oneapi::experimental::device_global<T, Properties>> = true;

} // namespace sycl
