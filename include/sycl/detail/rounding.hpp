// Converts a scalar under a rounding mode, without touching the floating-point environment.
#pragma once

#include <sycl/detail/value_traits.hpp>
#include <sycl/half.hpp>

#include <cmath>
#include <limits>

namespace sycl {

enum class rounding_mode : unsigned char { automatic, rte, rtz, rtp, rtn };

namespace detail {

/// True of half and bfloat16 too.
template <typename T>
inline constexpr bool has_fraction_v =
    std::numeric_limits<T>::is_specialized && !std::numeric_limits<T>::is_integer;

/// The built-in type in which a T is computed: float for the 16-bit floating-point types.
template <typename T>
using widened_t = std::conditional_t<has_fraction_v<T> && sizeof(T) < sizeof(float), float, T>;

template <typename T> SPOKE_INLINE constexpr widened_t<T> widen(T value) { return value; }

template <rounding_mode Mode, typename T> SPOKE_INLINE T round_to_integer(T value) {
  if constexpr (Mode == rounding_mode::rtz) return std::trunc(value);
  if constexpr (Mode == rounding_mode::rtp) return std::ceil(value);
  if constexpr (Mode == rounding_mode::rtn) return std::floor(value);
  return std::rint(value);
}

/// Rounds to the nearest `To`, and steps to its neighbour if that was the wrong way for `Mode`.
template <typename To, rounding_mode Mode, typename From>
SPOKE_INLINE To round_directed(From value) {
  const To nearest = static_cast<To>(value);
  const widened_t<To> wide = nearest;
  const bool negative = std::is_signed_v<From> && value < From{};

  // Rounding may carry an integer past the end of its own type.
  bool is_outside = false;
  if constexpr (std::is_integral_v<From>) {
    constexpr From top_bit = std::numeric_limits<From>::max() / 2 + 1;
    constexpr auto end = static_cast<widened_t<To>>(top_bit) * 2;
    is_outside = wide >= end || wide < -end;
  }
  const From back = is_outside ? value : static_cast<From>(wide);
  const bool grew = is_outside || (negative ? back < value : back > value);
  const bool shrank = negative ? back > value : back < value;

  const bool must_shrink = Mode == rounding_mode::rtz || (Mode == rounding_mode::rtp) == negative;
  const int step = must_shrink ? -static_cast<int>(grew) : static_cast<int>(shrank);
  using bits = unsigned_bits_t<To>;
  return __builtin_bit_cast(To, static_cast<bits>(__builtin_bit_cast(bits, nearest) + step));
}

/// A float whose last bit is set if it is inexact. A second rounding, to fewer digits, then gives
/// what a single one would.
template <typename From> SPOKE_INLINE float round_to_odd(From value) {
  const float cut = detail::round_directed<float, rounding_mode::rtz>(value);
  const std::uint32_t is_inexact = static_cast<From>(cut) != value;
  return __builtin_bit_cast(float, __builtin_bit_cast(std::uint32_t, cut) | is_inexact);
}

template <typename To, rounding_mode Mode, typename From> SPOKE_INLINE To convert(From value) {
  constexpr bool is_directed = Mode != rounding_mode::automatic && Mode != rounding_mode::rte;
  if constexpr (std::is_same_v<To, From>)
    return value;
  else if constexpr (std::is_enum_v<From>)
    return detail::convert<To, Mode>(static_cast<std::underlying_type_t<From>>(value));
  else if constexpr (std::is_enum_v<To>)
    return static_cast<To>(detail::convert<std::underlying_type_t<To>, Mode>(value));
  else if constexpr (has_fraction_v<From> && !has_fraction_v<To>)
    return static_cast<To>(detail::round_to_integer<Mode>(detail::widen(value)));
  else if constexpr (is_directed && has_fraction_v<To> && sizeof(To) <= sizeof(From) &&
                     sizeof(From) > 1)
    return detail::round_directed<To, Mode>(detail::widen(value));
  else if constexpr (has_fraction_v<To> && sizeof(To) == 2 && !std::is_same_v<To, half> &&
                     std::numeric_limits<From>::digits > std::numeric_limits<float>::digits)
    return detail::round_to_odd(value); // bfloat16 is made from a float
  else
    return static_cast<To>(detail::widen(value));
}

} // namespace detail
} // namespace sycl
