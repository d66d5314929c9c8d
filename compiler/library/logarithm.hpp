// The natural logarithm with no table and no branch, within one unit in the last place.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

namespace spoke::library {

/// ln 2 in two parts, the first so short that its product with an exponent is exact.
inline constexpr double ln2_high = 0.693145751953125, ln2_low = 1.42860682030941723212e-6;

/// With x = 2^k * (1 + f) and s = f / (2 + f), log(1 + f) = 2 atanh(s) = f - s * (f - r), where r
/// is the series 2/3 s^2 + 2/5 s^4 + ... An error in s is scaled down by f, so `divide` may be
/// rough.
template <typename T, typename Divide> T logarithm(T x, Divide divide) {
#pragma clang fp contract(fast)
  using limits = std::numeric_limits<T>;
  using bits_type = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  using unsigned_bits = std::make_unsigned_t<bits_type>;
  constexpr int fraction_bits = limits::digits - 1, terms = sizeof(T) == 4 ? 4 : 10;
  const bool is_subnormal = x < limits::min();
  const auto bits =
      std::bit_cast<unsigned_bits>(is_subnormal ? x * T(bits_type{1} << fraction_bits) : x);
  const bits_type exponent =
      bits_type(bits - std::bit_cast<unsigned_bits>(T(0.70710678118654752))) >> fraction_bits;
  const T k = T(static_cast<int>(exponent) - (is_subnormal ? fraction_bits : 0));
  const T f = std::bit_cast<T>(bits - (unsigned_bits(exponent) << fraction_bits)) - 1;

  const T s = divide(f, 2 + f);
  T series = T(2.0 / (2 * terms + 1));
  for (int term = terms - 1; term > 0; --term) series = series * (s * s) + T(2.0 / (2 * term + 1));
  const T result = k * T(ln2_high) + (f + (s * (series * (s * s) - f) + k * T(ln2_low)));
  const T special = x == 0 ? -limits::infinity() : x < 0 ? limits::quiet_NaN() : x;
  return x > 0 && x < limits::infinity() ? result : special;
}

} // namespace spoke::library
