// The math functions. In a kernel, the compiler turns <cmath>'s into the device's own.
#pragma once

#include <sycl/builtins/scalar_math.hpp>
#include <sycl/builtins/signature.hpp>

#include <cmath>

namespace sycl {

// half is computed in float.
#define SPOKE_MATH(name, count, space)                                                             \
  SPOKE_BUILTIN(T, name, count, floating_domain, space::name(detail::widen(x)...))
SPOKE_MATH(acos, 1, std)
SPOKE_MATH(acosh, 1, std)
SPOKE_MATH(acospi, 1, detail::scalar)
SPOKE_MATH(asin, 1, std)
SPOKE_MATH(asinh, 1, std)
SPOKE_MATH(asinpi, 1, detail::scalar)
SPOKE_MATH(atan, 1, std)
SPOKE_MATH(atan2, 2, std)
SPOKE_MATH(atan2pi, 2, detail::scalar)
SPOKE_MATH(atanh, 1, std)
SPOKE_MATH(atanpi, 1, detail::scalar)
SPOKE_MATH(cbrt, 1, std)
SPOKE_MATH(ceil, 1, std)
SPOKE_MATH(copysign, 2, std)
SPOKE_MATH(cos, 1, std)
SPOKE_MATH(cosh, 1, std)
SPOKE_MATH(cospi, 1, detail::scalar)
SPOKE_MATH(erf, 1, std)
SPOKE_MATH(erfc, 1, std)
SPOKE_MATH(exp, 1, std)
SPOKE_MATH(exp10, 1, detail::scalar)
SPOKE_MATH(exp2, 1, std)
SPOKE_MATH(expm1, 1, std)
SPOKE_MATH(fabs, 1, std)
SPOKE_MATH(fdim, 2, std)
SPOKE_MATH(floor, 1, std)
SPOKE_MATH(fmax, 2, std)
SPOKE_MATH(fmin, 2, std)
SPOKE_MATH(fmod, 2, std)
SPOKE_MATH(hypot, 2, std)
SPOKE_MATH(lgamma, 1, std)
SPOKE_MATH(log, 1, std)
SPOKE_MATH(log10, 1, std)
SPOKE_MATH(log1p, 1, std)
SPOKE_MATH(log2, 1, std)
SPOKE_MATH(logb, 1, std)
SPOKE_MATH(maxmag, 2, detail::scalar)
SPOKE_MATH(minmag, 2, detail::scalar)
SPOKE_MATH(pow, 2, std)
SPOKE_MATH(powr, 2, detail::scalar)
SPOKE_MATH(remainder, 2, std)
SPOKE_MATH(rint, 1, std)
SPOKE_MATH(round, 1, std)
SPOKE_MATH(rsqrt, 1, detail::scalar)
SPOKE_MATH(sin, 1, std)
SPOKE_MATH(sinh, 1, std)
SPOKE_MATH(sinpi, 1, detail::scalar)
SPOKE_MATH(sqrt, 1, std)
SPOKE_MATH(tan, 1, std)
SPOKE_MATH(tanh, 1, std)
SPOKE_MATH(tanpi, 1, detail::scalar)
SPOKE_MATH(tgamma, 1, std)
SPOKE_MATH(trunc, 1, std)
#undef SPOKE_MATH

namespace detail {
template <typename T> using ints_t = rebind_t<T, int>;
template <typename T>
using code_domain =
    std::enable_if_t<std::is_unsigned_v<element_t<T>> && sizeof(element_t<T>) >= 2, T>;
template <typename T> using nan_t = rebind_t<T, scalar::floating_of_size_t<element_t<T>>>;
} // namespace detail

SPOKE_BUILTIN(T, fma, 3, floating_domain, detail::scalar::fma(x...))
SPOKE_BUILTIN(T, mad, 3, floating_domain, detail::scalar::mad(x...))
SPOKE_BUILTIN(T, nextafter, 2, floating_domain, detail::scalar::nextafter(x...))
SPOKE_BUILTIN(detail::ints_t<T>, ilogb, 1, floating_domain, std::ilogb(detail::widen(x)...))
SPOKE_BUILTIN(detail::nan_t<T>, nan, 1, code_domain, detail::scalar::nan(x...))

// The functions of a number and an int.
#define SPOKE_MATH_WITH_INT(name, space)                                                           \
  template <typename X, typename N, typename T = detail::floating_t<X>,                            \
            detail::when<std::is_convertible_v<N, int> ||                                          \
                         std::is_same_v<detail::stored_t<N>, detail::ints_t<T>>> = 0>              \
  SPOKE_INLINE T name(X x, N n) {                                                                  \
    return detail::map<T>(                                                                         \
        [](auto value, int k)                                                                      \
            SPOKE_INLINE_LAMBDA { return space::name(detail::widen(value), k); },                  \
        detail::conform<T>(x), detail::conform<detail::ints_t<T>>(n));                             \
  }
SPOKE_MATH_WITH_INT(ldexp, std)
SPOKE_MATH_WITH_INT(pown, detail::scalar)
SPOKE_MATH_WITH_INT(rootn, detail::scalar)
#undef SPOKE_MATH_WITH_INT

namespace detail {

/// Like `map`, for a function whose first parameter takes a second result, which goes to `*out`.
template <typename T, typename Second, typename Function, typename Pointer, typename... Arguments>
SPOKE_INLINE T map_twice(const Function &function, Pointer out, const Arguments &...arguments) {
  T first{};
  Second second{};
  if constexpr (has_elements_v<T>)
    for_each_index<shape<T>::size>([&](std::size_t i) SPOKE_INLINE_LAMBDA {
      first[i] = function(second[i], detail::at(detail::conform<T>(arguments), i)...);
    });
  else
    first = function(second, detail::conform<T>(arguments)...);
  *out = second;
  return first;
}

/// Enables one of the two overloads of such a function, if `Pointer` points to a `Second`.
template <bool ForRows, typename T, typename Pointer, typename Second>
using when_writes = when<has_elements_v<T> == ForRows &&
                         std::is_same_v<decltype(*std::declval<Pointer &>()), Second &>>;

} // namespace detail

// SYCL puts the pointer first among a scalar overload's template parameters, and last otherwise.
#define SPOKE_MATH_WITH_POINTER(name, second, for_rows, ...)                                       \
  template <__VA_ARGS__, typename T = detail::floating_t<X>,                                       \
            detail::when_writes<for_rows, T, Pointer, second> = 0>                                 \
  SPOKE_INLINE T name(X x, Pointer out) {                                                          \
    return detail::map_twice<T, second>(                                                           \
        [](auto &other, auto value)                                                                \
            SPOKE_INLINE_LAMBDA { return detail::scalar::name(other, value); },                    \
        out, x);                                                                                   \
  }
#define SPOKE_MATH_WITH_TWO_RESULTS(name, second)                                                  \
  SPOKE_MATH_WITH_POINTER(name, second, false, typename Pointer, typename X)                       \
  SPOKE_MATH_WITH_POINTER(name, second, true, typename X, typename Pointer)
SPOKE_MATH_WITH_TWO_RESULTS(fract, T)
SPOKE_MATH_WITH_TWO_RESULTS(frexp, detail::ints_t<T>)
SPOKE_MATH_WITH_TWO_RESULTS(lgamma_r, detail::ints_t<T>)
SPOKE_MATH_WITH_TWO_RESULTS(modf, T)
SPOKE_MATH_WITH_TWO_RESULTS(sincos, T)
#undef SPOKE_MATH_WITH_TWO_RESULTS
#undef SPOKE_MATH_WITH_POINTER

#define SPOKE_REMQUO(for_rows, ...)                                                                \
  template <__VA_ARGS__, typename T = detail::floating_t<X, Y>,                                    \
            detail::when_writes<for_rows, T, Pointer, detail::ints_t<T>> = 0>                      \
  SPOKE_INLINE T remquo(X x, Y y, Pointer quo) {                                                   \
    return detail::map_twice<T, detail::ints_t<T>>(                                                \
        [](int &bits, auto... values) { return detail::scalar::remquo(bits, values...); }, quo, x, \
        y);                                                                                        \
  }
SPOKE_REMQUO(false, typename Pointer, typename X, typename Y)
SPOKE_REMQUO(true, typename X, typename Y, typename Pointer)
#undef SPOKE_REMQUO

} // namespace sycl
