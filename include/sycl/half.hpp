// The 16-bit floating-point type.
#pragma once

#include <sycl/detail/value_traits.hpp>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <limits>

namespace sycl {

/// Mixes with other numbers as a built-in type that ranks between the integers and float.
class half {
  template <typename T>
  using common_with =
      std::enable_if_t<std::is_arithmetic_v<T>, std::conditional_t<std::is_integral_v<T>, half, T>>;

public:
  half() = default;
  SPOKE_INLINE constexpr half(float value) noexcept : value_(static_cast<_Float16>(value)) {}
  /// Rounds once, which a detour through float would not.
  template <typename T, detail::when<std::is_arithmetic_v<T> || std::is_same_v<T, _Float16>> = 0>
  SPOKE_INLINE constexpr half(T value) noexcept : value_(static_cast<_Float16>(value)) {}

  SPOKE_INLINE constexpr operator float() const noexcept { return static_cast<float>(value_); }

  SPOKE_INLINE constexpr half operator+() const noexcept { return *this; }
  SPOKE_INLINE constexpr half operator-() const noexcept { return static_cast<_Float16>(-value_); }
  constexpr half &operator++() noexcept { return *this += 1; }
  constexpr half &operator--() noexcept { return *this -= 1; }
  constexpr half operator++(int) noexcept {
    const half old = *this;
    ++*this;
    return old;
  }
  constexpr half operator--(int) noexcept {
    const half old = *this;
    --*this;
    return old;
  }

#define SPOKE_HALF_MIXED(op)                                                                       \
  template <typename T, typename Common = common_with<T>>                                          \
  SPOKE_INLINE friend constexpr auto operator op(half lhs, T rhs) noexcept {                       \
    return static_cast<Common>(lhs) op static_cast<Common>(rhs);                                   \
  }                                                                                                \
  template <typename T, typename Common = common_with<T>>                                          \
  SPOKE_INLINE friend constexpr auto operator op(T lhs, half rhs) noexcept {                       \
    return static_cast<Common>(lhs) op static_cast<Common>(rhs);                                   \
  }
#define SPOKE_HALF_ARITHMETIC(op)                                                                  \
  SPOKE_INLINE friend constexpr half operator op(half lhs, half rhs) noexcept {                    \
    return static_cast<_Float16>(lhs.value_ op rhs.value_);                                        \
  }                                                                                                \
  SPOKE_HALF_MIXED(op)                                                                             \
  SPOKE_INLINE constexpr half &operator op## = (half rhs) noexcept { return *this = *this op rhs; }
#define SPOKE_HALF_COMPARISON(op)                                                                  \
  SPOKE_INLINE friend constexpr bool operator op(half lhs, half rhs) noexcept {                    \
    return lhs.value_ op rhs.value_;                                                               \
  }                                                                                                \
  SPOKE_HALF_MIXED(op)

  SPOKE_HALF_ARITHMETIC(+)
  SPOKE_HALF_ARITHMETIC(-)
  SPOKE_HALF_ARITHMETIC(*)
  SPOKE_HALF_ARITHMETIC(/)
  SPOKE_HALF_COMPARISON(==)
  SPOKE_HALF_COMPARISON(!=)
  SPOKE_HALF_COMPARISON(<)
  SPOKE_HALF_COMPARISON(>)
  SPOKE_HALF_COMPARISON(<=)
  SPOKE_HALF_COMPARISON(>=)
#undef SPOKE_HALF_COMPARISON
#undef SPOKE_HALF_ARITHMETIC
#undef SPOKE_HALF_MIXED

  template <typename Char, typename Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                                      half value) {
    return out << static_cast<float>(value);
  }
  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                      half &value) {
    float read = value;
    in >> read;
    value = read;
    return in;
  }

private:
  _Float16 value_;
};

namespace detail {

/// numeric_limits of a 16-bit IEEE format with `Digits` bits of precision.
template <typename T, int Digits> struct short_float_limits : std::numeric_limits<float> {
  static constexpr int digits = Digits;
  static constexpr int digits10 = (Digits - 1) * 301 / 1000;
  static constexpr int max_digits10 = Digits * 301 / 1000 + 2;
  static constexpr int max_exponent = 1 << (15 - Digits);
  static constexpr int min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;

  static constexpr T min() noexcept { return from_bits(exponent_step); }
  static constexpr T max() noexcept { return from_bits(infinity_bits - 1); }
  static constexpr T lowest() noexcept { return from_bits(0x8000 | (infinity_bits - 1)); }
  static constexpr T epsilon() noexcept {
    return from_bits((max_exponent - Digits) * exponent_step);
  }
  static constexpr T round_error() noexcept {
    return from_bits((max_exponent - 2) * exponent_step);
  }
  static constexpr T infinity() noexcept { return from_bits(infinity_bits); }
  static constexpr T quiet_NaN() noexcept { return from_bits(infinity_bits | exponent_step / 2); }
  static constexpr T signaling_NaN() noexcept {
    return from_bits(infinity_bits | exponent_step / 4);
  }
  static constexpr T denorm_min() noexcept { return from_bits(1); }

private:
  static constexpr int exponent_step = 1 << (Digits - 1);
  static constexpr int infinity_bits = 0x8000 - exponent_step;
  static constexpr T from_bits(int bits) noexcept {
    return __builtin_bit_cast(T, static_cast<std::uint16_t>(bits));
  }
};

} // namespace detail
} // namespace sycl

template <>
struct std::numeric_limits<sycl::half> : sycl::detail::short_float_limits<sycl::half, 11> {};

template <> struct std::hash<sycl::half> {
  std::size_t operator()(sycl::half value) const noexcept { return std::hash<float>{}(value); }
};
