// The 16-bit floating-point type.
#pragma once

#include <sycl/detail/short_float.hpp>
#include <sycl/detail/value_traits.hpp>

#include <limits>

#ifdef __GLIBCXX__
#include <bits/functional_hash.h> // a small part of <functional>
#else
#include <functional>
#endif

namespace sycl {

/// Mixes with other numbers as a built-in type that ranks between the integers and float.
class half {
  template <typename T>
  using common_with =
      std::enable_if_t<std::is_arithmetic_v<T>, std::conditional_t<std::is_integral_v<T>, half, T>>;
  template <typename T> using result_with = common_with<T>;

public:
  half() = default;
  SPOKE_INLINE constexpr half(float value) noexcept : value_(static_cast<_Float16>(value)) {}
  /// Rounds once, which a detour through float would not.
  template <typename T, detail::when<std::is_arithmetic_v<T> || std::is_same_v<T, _Float16>> = 0>
  SPOKE_INLINE constexpr half(T value) noexcept : value_(static_cast<_Float16>(value)) {}

  SPOKE_INLINE constexpr operator float() const noexcept { return static_cast<float>(value_); }

  SPOKE_SHORT_FLOAT_OPERATORS(half)

private:
  SPOKE_INLINE constexpr _Float16 computed() const noexcept { return value_; }

  _Float16 value_;
};

} // namespace sycl

template <>
struct std::numeric_limits<sycl::half> : sycl::detail::short_float_limits<sycl::half, 11> {};

template <> struct std::hash<sycl::half> {
  std::size_t operator()(sycl::half value) const noexcept { return std::hash<float>{}(value); }
};
