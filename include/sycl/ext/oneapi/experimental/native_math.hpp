// Two more functions of any precision, for scalars, vec and marray.
#pragma once

#include <sycl/builtins/native.hpp>

#define SYCL_EXT_ONEAPI_NATIVE_MATH 1

namespace sycl::detail {
template <typename T> using half_domain = std::enable_if_t<std::is_same_v<element_t<T>, half>, T>;
template <typename T>
using half_or_float_domain = std::enable_if_t<std::is_same_v<widened_t<element_t<T>>, float>, T>;
} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental::native {
SPOKE_BUILTIN(T, exp2, 1, half_domain, sycl::native::exp2(sycl::detail::widen(x)...))
SPOKE_BUILTIN(T, tanh, 1, half_or_float_domain, sycl::tanh(sycl::detail::widen(x)...))
} // namespace sycl::ext::oneapi::experimental::native
