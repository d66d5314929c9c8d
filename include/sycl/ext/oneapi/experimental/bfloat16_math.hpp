// Math on bfloat16, and on a vec or marray of it: each element is computed in float.
#pragma once

#include <sycl/builtins.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS 1

namespace sycl::detail {

/// A float that rounds to the same bfloat16 as the exact a * b + c. Only a sum that lands midway
/// between two bfloat16 may not, so that is moved towards what its rounding lost.
SPOKE_INLINE float fma_for_bfloat16(float a, float b, float c) {
  const float sum = std::fma(a, b, c), lost = std::fma(a, b, -sum) + c;
  const auto bits = __builtin_bit_cast(std::uint32_t, sum);
  if ((bits & 0xffff) != 0x8000 || lost == 0) return sum;
  return __builtin_bit_cast(float, (lost > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

using oneapi::bfloat16;

#define SPOKE_BFLOAT_MATH(name, result) SPOKE_BFLOAT_MATH_FROM(sycl::name, name, result)
#define SPOKE_BFLOAT_MATH_FROM(function, name, result)                                             \
  template <typename T, typename... Rest,                                                          \
            sycl::detail::when<std::is_same_v<sycl::detail::element_t<T>, bfloat16>> = 0>          \
  sycl::detail::result<T> name(const T &x, const Rest &...rest) {                                  \
    return sycl::detail::map<sycl::detail::result<T>>(                                             \
        [](auto... each) { return function(static_cast<float>(each)...); }, x, rest...);           \
  }
SPOKE_BFLOAT_MATH(isnan, mask_t)
SPOKE_BFLOAT_MATH(ceil, stored_t)
SPOKE_BFLOAT_MATH(cos, stored_t)
SPOKE_BFLOAT_MATH(exp, stored_t)
SPOKE_BFLOAT_MATH(exp10, stored_t)
SPOKE_BFLOAT_MATH(exp2, stored_t)
SPOKE_BFLOAT_MATH(fabs, stored_t)
SPOKE_BFLOAT_MATH(floor, stored_t)
SPOKE_BFLOAT_MATH_FROM(sycl::detail::fma_for_bfloat16, fma, stored_t)
SPOKE_BFLOAT_MATH(fmax, stored_t)
SPOKE_BFLOAT_MATH(fmin, stored_t)
SPOKE_BFLOAT_MATH(log, stored_t)
SPOKE_BFLOAT_MATH(log10, stored_t)
SPOKE_BFLOAT_MATH(log2, stored_t)
SPOKE_BFLOAT_MATH(rint, stored_t)
SPOKE_BFLOAT_MATH(rsqrt, stored_t)
SPOKE_BFLOAT_MATH(sin, stored_t)
SPOKE_BFLOAT_MATH(sqrt, stored_t)
SPOKE_BFLOAT_MATH(trunc, stored_t)
#undef SPOKE_BFLOAT_MATH_FROM
#undef SPOKE_BFLOAT_MATH

} // namespace sycl::ext::oneapi::experimental
