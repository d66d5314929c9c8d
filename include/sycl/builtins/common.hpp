// The common functions, with abs, min, max and clamp for integers too.
#pragma once

#include <sycl/builtins/scalar_math.hpp>
#include <sycl/builtins/signature.hpp>

#include <cmath>

namespace sycl {
namespace detail::scalar {

template <typename T> SPOKE_INLINE T abs(T x) {
  if constexpr (is_floating_v<T>)
    return std::fabs(detail::widen(x));
  else if constexpr (std::is_signed_v<T>)
    return x < 0 ? static_cast<T>(0 - static_cast<unsigned_bits_t<T>>(x)) : x;
  else
    return x;
}

template <typename T> SPOKE_INLINE T max(T x, T y) { return x < y ? y : x; }
template <typename T> SPOKE_INLINE T min(T x, T y) { return y < x ? y : x; }

template <typename T> SPOKE_INLINE T clamp(T x, T low, T high) {
  if constexpr (is_floating_v<T>)
    return std::fmin(std::fmax(detail::widen(x), detail::widen(low)), detail::widen(high));
  else
    return scalar::min(scalar::max(x, low), high);
}

template <typename T> SPOKE_INLINE T degrees(T radians) {
  constexpr T factor = static_cast<T>(180 / precise_pi);
  return factor * radians;
}
template <typename T> SPOKE_INLINE T radians(T degrees) {
  constexpr T factor = static_cast<T>(precise_pi / 180);
  return factor * degrees;
}

template <typename T> SPOKE_INLINE T mix(T x, T y, T a) { return x + (y - x) * a; }
template <typename T> SPOKE_INLINE T step(T edge, T x) { return x < edge ? T{0} : T{1}; }

template <typename T> SPOKE_INLINE T smoothstep(T edge0, T edge1, T x) {
  const T t = scalar::clamp((x - edge0) / (edge1 - edge0), T{0}, T{1});
  return t * t * (3 - 2 * t);
}

template <typename T> SPOKE_INLINE T sign(T x) {
  return std::isnan(x) ? T{0} : x == 0 ? x : std::copysign(T{1}, x);
}

} // namespace detail::scalar

SPOKE_BUILTIN(T, abs, 1, number_domain, detail::scalar::abs(x...))
SPOKE_BUILTIN(T, clamp, 3, number_domain, detail::scalar::clamp(x...))
SPOKE_BUILTIN(T, max, 2, number_domain, detail::scalar::max(x...))
SPOKE_BUILTIN(T, min, 2, number_domain, detail::scalar::min(x...))

#define SPOKE_COMMON(name, count)                                                                  \
  SPOKE_BUILTIN(T, name, count, floating_domain, detail::scalar::name(detail::widen(x)...))
SPOKE_COMMON(degrees, 1)
SPOKE_COMMON(mix, 3)
SPOKE_COMMON(radians, 1)
SPOKE_COMMON(sign, 1)
SPOKE_COMMON(step, 2)
#undef SPOKE_COMMON
// The specification defines it by its formula in the arguments' own type.
SPOKE_BUILTIN(T, smoothstep, 3, floating_domain, detail::scalar::smoothstep(x...))

// In these two forms, an explicit template argument is the type of the last parameter.
template <typename X, typename T = detail::floating_t<X>,
          detail::when<detail::has_elements_v<X>> = 0>
SPOKE_INLINE T step(detail::element_t<X> edge, X x) {
  return sycl::step(T(edge), T(x));
}
template <typename X, typename T = detail::floating_t<X>,
          detail::when<detail::has_elements_v<X>> = 0>
SPOKE_INLINE T smoothstep(detail::element_t<X> edge0, detail::element_t<X> edge1, X x) {
  return sycl::smoothstep(T(edge0), T(edge1), T(x));
}

// Where <algorithm>'s namesakes are in scope too, these keep them from taking rows.
#define SPOKE_OVER_STD(row, size_type)                                                             \
  template <typename T, size_type N>                                                               \
  SPOKE_INLINE row<T, N> max(const row<T, N> &x, const row<T, N> &y) {                             \
    return detail::map<row<T, N>>([](T a, T b) { return detail::scalar::max(a, b); }, x, y);       \
  }                                                                                                \
  template <typename T, size_type N>                                                               \
  SPOKE_INLINE row<T, N> min(const row<T, N> &x, const row<T, N> &y) {                             \
    return detail::map<row<T, N>>([](T a, T b) { return detail::scalar::min(a, b); }, x, y);       \
  }                                                                                                \
  template <typename T, size_type N>                                                               \
  SPOKE_INLINE row<T, N> clamp(const row<T, N> &x, const row<T, N> &low, const row<T, N> &high) {  \
    return detail::map<row<T, N>>([](auto... a) { return detail::scalar::clamp(a...); }, x, low,   \
                                  high);                                                           \
  }
SPOKE_OVER_STD(vec, int)
SPOKE_OVER_STD(marray, std::size_t)
#undef SPOKE_OVER_STD

} // namespace sycl
