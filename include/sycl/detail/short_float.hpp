// What the 16-bit floating-point types share.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <limits>

// The operators of a class whose `computed()` gives its value in the type that arithmetic uses.
// It mixes with a T in the type `common_with<T>`, and the result is a `result_with<T>`.
#define SPOKE_SHORT_FLOAT_OPERATORS(type)                                                          \
  SPOKE_INLINE constexpr type operator+() const noexcept { return *this; }                         \
  SPOKE_INLINE constexpr type operator-() const noexcept { return -computed(); }                   \
  SPOKE_SHORT_FLOAT_STEP(type, ++, +=)                                                             \
  SPOKE_SHORT_FLOAT_STEP(type, --, -=)                                                             \
  SPOKE_SHORT_FLOAT_ARITHMETIC(type, +, +=)                                                        \
  SPOKE_SHORT_FLOAT_ARITHMETIC(type, -, -=)                                                        \
  SPOKE_SHORT_FLOAT_ARITHMETIC(type, *, *=)                                                        \
  SPOKE_SHORT_FLOAT_ARITHMETIC(type, /, /=)                                                        \
  SPOKE_SHORT_FLOAT_BINARY(type, bool, bool, ==)                                                   \
  SPOKE_SHORT_FLOAT_BINARY(type, bool, bool, !=)                                                   \
  SPOKE_SHORT_FLOAT_BINARY(type, bool, bool, <)                                                    \
  SPOKE_SHORT_FLOAT_BINARY(type, bool, bool, >)                                                    \
  SPOKE_SHORT_FLOAT_BINARY(type, bool, bool, <=)                                                   \
  SPOKE_SHORT_FLOAT_BINARY(type, bool, bool, >=)                                                   \
  template <typename Char, typename Traits>                                                        \
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,       \
                                                      type value) {                                \
    return out << static_cast<float>(value);                                                       \
  }                                                                                                \
  template <typename Char, typename Traits>                                                        \
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,        \
                                                      type &value) {                               \
    float read = value;                                                                            \
    in >> read;                                                                                    \
    value = read;                                                                                  \
    return in;                                                                                     \
  }

#define SPOKE_SHORT_FLOAT_STEP(type, op, assign)                                                   \
  constexpr type &operator op() noexcept { return *this assign 1; }                                \
  constexpr type operator op(int) noexcept {                                                       \
    const type old = *this;                                                                        \
    *this assign 1;                                                                                \
    return old;                                                                                    \
  }

#define SPOKE_SHORT_FLOAT_ARITHMETIC(type, op, assign)                                             \
  SPOKE_SHORT_FLOAT_BINARY(type, type, result_with<T>, op)                                         \
  SPOKE_INLINE constexpr type &operator assign(type rhs) noexcept { return *this = *this op rhs; }

#define SPOKE_SHORT_FLOAT_BINARY(type, result, mixed_result, op)                                   \
  SPOKE_INLINE friend constexpr result operator op(type lhs, type rhs) noexcept {                  \
    return lhs.computed() op rhs.computed();                                                       \
  }                                                                                                \
  template <typename T, typename Common = common_with<T>>                                          \
  SPOKE_INLINE friend constexpr mixed_result operator op(type lhs, T rhs) noexcept {               \
    return static_cast<Common>(lhs) op static_cast<Common>(rhs);                                   \
  }                                                                                                \
  template <typename T, typename Common = common_with<T>>                                          \
  SPOKE_INLINE friend constexpr mixed_result operator op(T lhs, type rhs) noexcept {               \
    return static_cast<Common>(lhs) op static_cast<Common>(rhs);                                   \
  }

namespace sycl::detail {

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

} // namespace sycl::detail
