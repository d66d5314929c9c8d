// Kernel properties, and the launches that take them.
#pragma once

#include <sycl/detail/property_launch.hpp>
#include <sycl/ext/oneapi/kernel_properties/keys.hpp>

#define SYCL_EXT_ONEAPI_KERNEL_PROPERTIES 1

/// Goes before the declaration of a function that kernels call, and takes a device_has.
#ifdef __SPOKE__
#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(...)                                                     \
  __attribute__((annotate("spoke", ::sycl::detail::function_attribute(__VA_ARGS__))))
#else
#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(...)
#endif

namespace sycl::detail {

template <typename Value> constexpr kernel_attribute function_attribute(Value) {
  static_assert(
      std::is_same_v<key_of<Value>, ext::oneapi::experimental::device_has_key>,
      "device_has is the only property of a function; Spoke has no free function kernels");
  return attribute_of<ext::oneapi::experimental::device_has_key, Value>();
}

} // namespace sycl::detail
