// exp and expm1 of a double with no table and no branch, within two units in the last place.
#pragma once

#include "library/logarithm.hpp"

namespace spoke::library {

/// e^x as 2^power * (1 + fraction).
struct split_exponential {
  int power;
  double fraction;

  /// With x = n ln 2 + r, by Taylor's series of e^r. Its odd and even terms are summed side by
  /// side.
  explicit split_exponential(double x) {
#pragma clang fp contract(fast)
    constexpr double rounder = 0x1.8p52;
    const double shifted = x * 1.44269504088896340736 + rounder, n = shifted - rounder;
    const double high = x - n * ln2_high, low = n * -ln2_low, r = high + low, square = r * r;
    double factorial = 479001600, even = 1 / factorial, odd = even / 13;
#pragma unroll
    for (int term = 10; term >= 2; term -= 2) {
      factorial /= (term + 1) * (term + 2);
      even = even * square + 1 / factorial;
      odd = odd * square + 1 / (factorial * (term + 1));
    }
    fraction = high + ((odd * r + even) * square + low);
    power = static_cast<int>(std::bit_cast<std::uint64_t>(shifted));
  }
};

/// For the exponents of normal numbers.
inline double two_to(int exponent) {
  return std::bit_cast<double>(std::uint64_t{exponent + 1023U} << 52);
}

// Scaling in two steps reaches the subnormals, and the largest numbers.

inline double exp(double x) {
  const split_exponential split(x < -750 ? -750 : x > 750 ? 750 : x);
  const int half = split.power >> 1;
  return (1 + split.fraction) * two_to(half) * two_to(split.power - half);
}

inline double expm1(double x) {
  const split_exponential split(x < -40 ? -40 : x > 750 ? 750 : x);
  const int half = split.power >> 1;
  const double first = two_to(split.power - half);
  const double result = (first * split.fraction + (first - two_to(-half))) * two_to(half);
  return x == 0 ? x : result;
}

} // namespace spoke::library
