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

template <typename T> inline constexpr bool is_bfloat16 = std::is_same_v<T, ext::oneapi::bfloat16>;
template <typename T>
inline constexpr bool gives_bfloat16 =
    shape<T>::size == 1 && std::is_convertible_v<const T &, ext::oneapi::bfloat16>;

/// Whether these are rows of bfloat16 of one shape. The second of two may be a single number.
/// Numbers that are only partly bfloat16 count too, or <cmath> would make such a call ambiguous.
template <typename First, typename... Rest> constexpr bool are_bfloat16_operands() {
  if constexpr (has_elements_v<First>)
    return is_bfloat16<element_t<First>> && ((std::is_same_v<stored_t<First>, stored_t<Rest>> ||
                                              (sizeof...(Rest) == 1 && gives_bfloat16<Rest>)) &&
                                             ...);
  else
    return ((is_bfloat16<First> != is_bfloat16<Rest>) || ...) &&
           (gives_bfloat16<First> && ... && gives_bfloat16<Rest>) && !(has_elements_v<Rest> || ...);
}

} // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

using oneapi::bfloat16;

#define SPOKE_PARAMETERS_1 bfloat16 x
#define SPOKE_PARAMETERS_2 bfloat16 x, bfloat16 y
#define SPOKE_PARAMETERS_3 bfloat16 x, bfloat16 y, bfloat16 z
#define SPOKE_BFLOAT_MATH(name, count, result, value)                                              \
  template <typename T = bfloat16, sycl::detail::when<sycl::detail::is_bfloat16<T>> = 0>           \
  sycl::detail::result<T> name(SPOKE_PARAMETERS_##count) {                                         \
    return value;                                                                                  \
  }                                                                                                \
  template <typename T, typename... Rest,                                                          \
            sycl::detail::when<sizeof...(Rest) + 1 == count &&                                     \
                               sycl::detail::are_bfloat16_operands<T, Rest...>()> = 0>             \
  sycl::detail::result<sycl::detail::rebind_t<T, bfloat16>> name(const T &x,                       \
                                                                 const Rest &...rest) {            \
    return sycl::detail::map<sycl::detail::result<sycl::detail::rebind_t<T, bfloat16>>>(           \
        [](auto... each) { return experimental::name(static_cast<bfloat16>(each)...); }, x,        \
        rest...);                                                                                  \
  }
#define SPOKE_BFLOAT_UNARY(name) SPOKE_BFLOAT_MATH(name, 1, stored_t, sycl::name(float{x}))
SPOKE_BFLOAT_UNARY(ceil)
SPOKE_BFLOAT_UNARY(cos)
SPOKE_BFLOAT_UNARY(exp)
SPOKE_BFLOAT_UNARY(exp10)
SPOKE_BFLOAT_UNARY(exp2)
SPOKE_BFLOAT_UNARY(fabs)
SPOKE_BFLOAT_UNARY(floor)
SPOKE_BFLOAT_UNARY(log)
SPOKE_BFLOAT_UNARY(log10)
SPOKE_BFLOAT_UNARY(log2)
SPOKE_BFLOAT_UNARY(rint)
SPOKE_BFLOAT_UNARY(rsqrt)
SPOKE_BFLOAT_UNARY(sin)
SPOKE_BFLOAT_UNARY(sqrt)
SPOKE_BFLOAT_UNARY(trunc)
SPOKE_BFLOAT_MATH(isnan, 1, mask_t, sycl::isnan(float{x}))
SPOKE_BFLOAT_MATH(fmax, 2, stored_t, sycl::fmax(float{x}, float{y}))
SPOKE_BFLOAT_MATH(fmin, 2, stored_t, sycl::fmin(float{x}, float{y}))
SPOKE_BFLOAT_MATH(fma, 3, stored_t, sycl::detail::fma_for_bfloat16(x, y, z))
#undef SPOKE_BFLOAT_UNARY
#undef SPOKE_BFLOAT_MATH
#undef SPOKE_PARAMETERS_3
#undef SPOKE_PARAMETERS_2
#undef SPOKE_PARAMETERS_1

} // namespace sycl::ext::oneapi::experimental
