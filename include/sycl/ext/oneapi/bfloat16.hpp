// The upper half of a float, as a type of its own. It is computed in float, so every device has it.
#pragma once

#include <spoke/intrinsics.hpp>
#include <sycl/detail/rounding.hpp>
#include <sycl/half.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16 1

namespace sycl::ext::oneapi {

/// Unlike half, it outranks whatever it is mixed with: both operands are taken as floats, and the
/// result is a bfloat16.
class bfloat16 {
  template <typename T>
  using common_with = std::enable_if_t<std::is_convertible_v<T &, float> &&
                                           !std::is_convertible_v<T *, bfloat16 *> &&
                                           !sycl::detail::has_elements_v<T>,
                                       float>;
  template <typename> using result_with = bfloat16;

public:
  bfloat16() = default;
  SPOKE_INLINE constexpr bfloat16(float value) noexcept : bits_(rounded(value)) {}
  template <typename T, sycl::detail::when<sycl::detail::is_number_v<T>> = 0>
  SPOKE_INLINE constexpr bfloat16(T value) noexcept : bfloat16(static_cast<float>(value)) {}

  SPOKE_INLINE constexpr operator float() const noexcept {
    return __builtin_bit_cast(float, std::uint32_t{bits_} << 16);
  }
  SPOKE_INLINE constexpr operator half() const noexcept { return operator float(); }
  SPOKE_INLINE constexpr explicit operator bool() const noexcept { return (bits_ & 0x7fff) != 0; }

  SPOKE_SHORT_FLOAT_OPERATORS(bfloat16)

private:
  SPOKE_INLINE constexpr float computed() const noexcept { return operator float(); }

  /// To the nearest, and to even on a tie. A NaN is made quiet, so that it cannot become infinite.
  SPOKE_INLINE static constexpr std::uint16_t rounded(float value) noexcept {
    const auto bits = __builtin_bit_cast(std::uint32_t, value);
    const bool is_nan = (bits & 0x7fffffff) > 0x7f800000;
    const std::uint16_t upper = (is_nan ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    if (__builtin_is_constant_evaluated() || !__spoke_on_device()) return upper;
    return __spoke_as_bfloat16(upper, value);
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
