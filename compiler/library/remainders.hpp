// fmod and remainder, for targets whose math library is not exact at the ends of the range.
#pragma once

#include <limits>

namespace spoke::library {

/// Long division, with nearly a whole number's bits for a digit. Each digit is at most one too
/// large, and each fused remainder is exact.
template <typename T> T modulo(T x, T y) {
  using limits = std::numeric_limits<T>;
  constexpr T base = 1 / (2 * limits::epsilon());
  T rest = __builtin_elementwise_abs(x), step = __builtin_elementwise_abs(y);
  if (!(rest < limits::infinity() && step > 0)) return limits::quiet_NaN();
  if (rest < step) return x;
  int digits = 1;
  for (; step * base <= rest; ++digits) step *= base;
  for (; digits > 0; --digits, step *= 1 / base) {
    rest = __builtin_elementwise_fma(-__builtin_elementwise_trunc(rest / step), step, rest);
    if (rest < 0) rest += step;
  }
  return __builtin_elementwise_copysign(rest, x);
}

/// What is left by the nearest multiple of y, or by the even one of two.
template <typename T> T nearest_remainder(T x, T y) {
  const T period = __builtin_elementwise_abs(y);
  T rest = modulo(__builtin_elementwise_abs(x), 2 * period);
  if (2 * rest > period) {
    rest -= period;
    if (2 * rest >= period) rest -= period;
  }
  return __builtin_signbit(x) ? -rest : rest;
}

} // namespace spoke::library
