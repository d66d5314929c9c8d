// The upper half of a float, as a type of its own. It is computed in float, so every device has it.
#pragma once

#include <sycl/detail/rounding.hpp>
#include <sycl/half.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16 1

namespace sycl::ext::oneapi {

/// Mixes with other numbers as half does.
class bfloat16 {
  template <typename T>
  using common_with = std::enable_if_t<
      sycl::detail::is_number_v<T>,
      std::conditional_t<std::is_integral_v<T>, bfloat16, sycl::detail::widened_t<T>>>;

public:
  bfloat16() = default;
  SPOKE_INLINE constexpr bfloat16(float value) noexcept : bits_(rounded(value)) {}
  template <typename T, sycl::detail::when<sycl::detail::is_number_v<T>> = 0>
  SPOKE_INLINE constexpr bfloat16(T value) noexcept : bfloat16(static_cast<float>(value)) {}

  SPOKE_INLINE constexpr operator float() const noexcept {
    return __builtin_bit_cast(float, std::uint32_t{bits_} << 16);
  }
  SPOKE_INLINE constexpr operator half() const noexcept { return operator float(); }

  SPOKE_INLINE constexpr bfloat16 operator+() const noexcept { return *this; }
  SPOKE_INLINE constexpr bfloat16 operator-() const noexcept { return -operator float(); }
  constexpr bfloat16 &operator++() noexcept { return *this += 1; }
  constexpr bfloat16 &operator--() noexcept { return *this -= 1; }
  constexpr bfloat16 operator++(int) noexcept { return exchange(operator float() + 1); }
  constexpr bfloat16 operator--(int) noexcept { return exchange(operator float() - 1); }

#define SPOKE_BFLOAT_OPERATOR(result, op)                                                          \
  SPOKE_INLINE friend constexpr result operator op(bfloat16 lhs, bfloat16 rhs) noexcept {          \
    return static_cast<float>(lhs) op static_cast<float>(rhs);                                     \
  }                                                                                                \
  template <typename T, typename Common = common_with<T>>                                          \
  SPOKE_INLINE friend constexpr auto operator op(bfloat16 lhs, T rhs) noexcept {                   \
    return static_cast<Common>(lhs) op static_cast<Common>(rhs);                                   \
  }                                                                                                \
  template <typename T, typename Common = common_with<T>>                                          \
  SPOKE_INLINE friend constexpr auto operator op(T lhs, bfloat16 rhs) noexcept {                   \
    return static_cast<Common>(lhs) op static_cast<Common>(rhs);                                   \
  }
#define SPOKE_BFLOAT_ARITHMETIC(op)                                                                \
  SPOKE_BFLOAT_OPERATOR(bfloat16, op)                                                              \
  SPOKE_INLINE constexpr bfloat16 &operator op## = (bfloat16 rhs) noexcept {                       \
    return *this = *this op rhs;                                                                   \
  }
  SPOKE_BFLOAT_ARITHMETIC(+)
  SPOKE_BFLOAT_ARITHMETIC(-)
  SPOKE_BFLOAT_ARITHMETIC(*)
  SPOKE_BFLOAT_ARITHMETIC(/)
  SPOKE_BFLOAT_OPERATOR(bool, ==)
  SPOKE_BFLOAT_OPERATOR(bool, !=)
  SPOKE_BFLOAT_OPERATOR(bool, <)
  SPOKE_BFLOAT_OPERATOR(bool, >)
  SPOKE_BFLOAT_OPERATOR(bool, <=)
  SPOKE_BFLOAT_OPERATOR(bool, >=)
#undef SPOKE_BFLOAT_ARITHMETIC
#undef SPOKE_BFLOAT_OPERATOR

  template <typename Char, typename Traits>
  friend std::basic_ostream<Char, Traits> &operator<<(std::basic_ostream<Char, Traits> &out,
                                                      bfloat16 value) {
    return out << static_cast<float>(value);
  }
  template <typename Char, typename Traits>
  friend std::basic_istream<Char, Traits> &operator>>(std::basic_istream<Char, Traits> &in,
                                                      bfloat16 &value) {
    float read = value;
    in >> read;
    value = read;
    return in;
  }

private:
  /// To the nearest, and to even on a tie. A NaN is made quiet, so that it cannot become infinite.
  SPOKE_INLINE static constexpr std::uint16_t rounded(float value) noexcept {
    const auto bits = __builtin_bit_cast(std::uint32_t, value);
    const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    return (is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }

  constexpr bfloat16 exchange(bfloat16 next) noexcept {
    const bfloat16 old = *this;
    *this = next;
    return old;
  }

  std::uint16_t bits_;
};

} // namespace sycl::ext::oneapi

template <>
struct std::numeric_limits<sycl::ext::oneapi::bfloat16>
    : sycl::detail::short_float_limits<sycl::ext::oneapi::bfloat16, 8> {};

template <> struct std::hash<sycl::ext::oneapi::bfloat16> {
  std::size_t operator()(sycl::ext::oneapi::bfloat16 value) const noexcept {
    return std::hash<float>{}(value);
  }
};
