// The function objects of reductions and group algorithms, and their identities.
#pragma once

#include <sycl/detail/value_traits.hpp>
#include <sycl/half.hpp>

#include <functional>
#include <limits>
#include <type_traits>

namespace sycl {

namespace ext::oneapi {
class bfloat16;
} // namespace ext::oneapi

// These are the standard library's own, so either spelling gets the fast paths.
using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::multiplies;
using std::plus;

// Unlike the standard library's, these two return T.
#define SPOKE_LOGICAL_OPERATION(name, op)                                                          \
  template <typename T = void> struct name {                                                       \
    constexpr T operator()(const T &x, const T &y) const { return x op y; }                        \
  };                                                                                               \
  template <> struct name<void> : std::name<void> {};
SPOKE_LOGICAL_OPERATION(logical_and, &&)
SPOKE_LOGICAL_OPERATION(logical_or, ||)
#undef SPOKE_LOGICAL_OPERATION

namespace detail {

/// The smaller or the larger value, element by element; `x` when the two are equivalent.
template <bool Larger, typename T> SPOKE_INLINE constexpr T extreme(const T &x, const T &y) {
  if constexpr (has_elements_v<T>) {
    T result = x;
    for (std::size_t i = 0; i < shape<T>::size; ++i) result[i] = extreme<Larger>(x[i], y[i]);
    return result;
  } else if constexpr (std::is_arithmetic_v<T>) {
    // Choosing between values, not between references, keeps both in registers.
    return (Larger ? x < y : y < x) ? T{y} : T{x};
  } else {
    return (Larger ? x < y : y < x) ? y : x;
  }
}

} // namespace detail

#define SPOKE_EXTREME_OPERATION(name, larger)                                                      \
  template <typename T = void> struct name {                                                       \
    constexpr T operator()(const T &x, const T &y) const { return detail::extreme<larger>(x, y); } \
  };                                                                                               \
  template <> struct name<void> {                                                                  \
    using is_transparent = void;                                                                   \
    template <typename T, typename U, typename Common = std::common_type_t<T, U>>                  \
    constexpr Common operator()(const T &x, const U &y) const {                                    \
      return detail::extreme<larger, Common>(x, y);                                                \
    }                                                                                              \
  };
SPOKE_EXTREME_OPERATION(minimum, false)
SPOKE_EXTREME_OPERATION(maximum, true)
#undef SPOKE_EXTREME_OPERATION

namespace detail {

enum class operation : unsigned char {
  other,
  plus,
  multiplies,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or,
  minimum,
  maximum
};

/// Which of SYCL's function objects `Function` is, whatever its operand type.
template <typename Function> inline constexpr operation operation_v = operation::other;
template <typename Function>
inline constexpr operation operation_v<const Function> = operation_v<Function>;
#define SPOKE_OPERATION(space, name)                                                               \
  template <typename T> inline constexpr operation operation_v<space::name<T>> = operation::name;
SPOKE_OPERATION(std, plus)
SPOKE_OPERATION(std, multiplies)
SPOKE_OPERATION(std, bit_and)
SPOKE_OPERATION(std, bit_or)
SPOKE_OPERATION(std, bit_xor)
SPOKE_OPERATION(std, logical_and)
SPOKE_OPERATION(std, logical_or)
SPOKE_OPERATION(sycl, logical_and)
SPOKE_OPERATION(sycl, logical_or)
SPOKE_OPERATION(sycl, minimum)
SPOKE_OPERATION(sycl, maximum)
#undef SPOKE_OPERATION

/// Knows std::complex by its members, which spares every program the parse of <complex>.
template <typename T, typename = void> inline constexpr bool is_complex_v = false;
template <typename T>
inline constexpr bool
    is_complex_v<T, std::void_t<typename T::value_type, decltype(std::declval<T>().imag())>> =
        std::is_floating_point_v<typename T::value_type>;

template <typename T> constexpr bool has_identity(operation op) {
  constexpr bool is_real = is_number_v<T> || std::is_same_v<T, ext::oneapi::bfloat16>;
  switch (op) {
  case operation::plus:
  case operation::multiplies: return is_real || is_complex_v<T>;
  case operation::minimum:
  case operation::maximum: return is_real;
  case operation::bit_and:
  case operation::bit_or:
  case operation::bit_xor: return std::is_integral_v<T>;
  case operation::logical_and:
  case operation::logical_or: return std::is_same_v<T, bool>;
  default: return false;
  }
}

template <typename T> constexpr T identity_of(operation op) {
  using limits = std::numeric_limits<T>;
  switch (op) {
  case operation::multiplies:
  case operation::logical_and: return static_cast<T>(1);
  case operation::bit_and: return static_cast<T>(-1);
  case operation::minimum: return limits::has_infinity ? limits::infinity() : limits::max();
  case operation::maximum:
    return limits::has_infinity ? static_cast<T>(-limits::infinity()) : limits::lowest();
  default: return T{};
  }
}

/// A vec or an marray has the identity of its elements.
template <operation Op, typename T, bool Known = has_identity<element_t<T>>(Op)>
struct identity_value {};
template <operation Op, typename T> struct identity_value<Op, T, true> {
  static constexpr T value = T(identity_of<element_t<T>>(Op));
};

} // namespace detail

template <typename BinaryOperation, typename AccumulatorT>
struct has_known_identity
    : std::bool_constant<detail::has_identity<detail::element_t<std::remove_cv_t<AccumulatorT>>>(
          detail::operation_v<BinaryOperation>)> {};

template <typename BinaryOperation, typename AccumulatorT>
struct known_identity
    : detail::identity_value<detail::operation_v<BinaryOperation>, std::remove_cv_t<AccumulatorT>> {
};

template <typename BinaryOperation, typename AccumulatorT>
inline constexpr bool has_known_identity_v =
    has_known_identity<BinaryOperation, AccumulatorT>::value;

template <typename BinaryOperation, typename AccumulatorT>
inline constexpr AccumulatorT known_identity_v =
    known_identity<BinaryOperation, AccumulatorT>::value;

} // namespace sycl
