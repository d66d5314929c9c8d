// The relational functions. In a vec, true is -1 as a result and any set top bit as an argument.
#pragma once

#include <sycl/builtins/integer.hpp>
#include <sycl/builtins/signature.hpp>

#include <cmath>
#include <limits>

namespace sycl {
namespace detail::scalar {

template <typename T> SPOKE_INLINE bool isequal(T x, T y) { return x == y; }

template <typename T> SPOKE_INLINE bool isnormal(T x) {
  const auto wide = detail::widen(x);
  return std::isfinite(wide) && std::fabs(wide) >= detail::widen(std::numeric_limits<T>::min());
}

template <typename T> SPOKE_INLINE T bitselect(T a, T b, T c) {
  using bits = unsigned_bits_t<T>;
  const bits mask = __builtin_bit_cast(bits, c);
  return __builtin_bit_cast(T, static_cast<bits>((__builtin_bit_cast(bits, a) & ~mask) |
                                                 (__builtin_bit_cast(bits, b) & mask)));
}

template <typename T> SPOKE_INLINE bool is_set(T x) {
  if constexpr (std::is_same_v<T, bool>)
    return x;
  else
    return scalar::top_bit(x);
}

} // namespace detail::scalar

#define SPOKE_PREDICATE(name, count, ...)                                                          \
  SPOKE_BUILTIN(detail::mask_t<T>, name, count, floating_domain, static_cast<bool>(__VA_ARGS__))
#define SPOKE_STD_PREDICATE(name, count)                                                           \
  SPOKE_PREDICATE(name, count, std::name(detail::widen(x)...))
SPOKE_PREDICATE(isequal, 2, detail::scalar::isequal(x...))
SPOKE_PREDICATE(isnotequal, 2, !detail::scalar::isequal(x...))
SPOKE_PREDICATE(isnormal, 1, detail::scalar::isnormal(x...))
SPOKE_PREDICATE(isordered, 2, !std::isunordered(detail::widen(x)...))
SPOKE_STD_PREDICATE(isfinite, 1)
SPOKE_STD_PREDICATE(isgreater, 2)
SPOKE_STD_PREDICATE(isgreaterequal, 2)
SPOKE_STD_PREDICATE(isinf, 1)
SPOKE_STD_PREDICATE(isless, 2)
SPOKE_STD_PREDICATE(islessequal, 2)
SPOKE_STD_PREDICATE(islessgreater, 2)
SPOKE_STD_PREDICATE(isnan, 1)
SPOKE_STD_PREDICATE(isunordered, 2)
SPOKE_STD_PREDICATE(signbit, 1)
#undef SPOKE_STD_PREDICATE
#undef SPOKE_PREDICATE

SPOKE_BUILTIN(T, bitselect, 3, number_domain, detail::scalar::bitselect(x...))

#define SPOKE_QUANTIFIER(name, start, op)                                                          \
  template <typename T, detail::when<std::is_integral_v<detail::element_t<T>>> = 0>                \
  SPOKE_INLINE std::conditional_t<detail::is_vec_or_swizzle_v<T>, int, bool> name(T x) {           \
    bool result = start;                                                                           \
    detail::for_each_index<detail::shape<T>::size>([&](std::size_t i) SPOKE_INLINE_LAMBDA {        \
      result op detail::scalar::is_set(detail::at(x, i));                                          \
    });                                                                                            \
    return result;                                                                                 \
  }
SPOKE_QUANTIFIER(any, false, |=)
SPOKE_QUANTIFIER(all, true, &=)
#undef SPOKE_QUANTIFIER

/// A scalar condition is true when it is not zero, which also serves SYCL 1.2.1's integers.
template <typename A, typename B, typename C,
          typename T = detail::number_domain<detail::common_t<2, A, B>>,
          detail::when<std::is_integral_v<detail::element_t<C>> &&
                       std::is_same_v<detail::rebind_t<C, bool>, detail::rebind_t<T, bool>>> = 0>
SPOKE_INLINE T select(A a, B b, C c) {
  return detail::map<T>(
      [](auto otherwise, auto chosen, auto condition) SPOKE_INLINE_LAMBDA {
        const bool is_true = detail::is_vec_or_swizzle_v<C> ? detail::scalar::is_set(condition)
                                                            : static_cast<bool>(condition);
        return is_true ? chosen : otherwise;
      },
      detail::conform<T>(a), detail::conform<T>(b), c);
}

} // namespace sycl
