// sinpi and cospi, for targets whose math library lacks them.
#pragma once

#include <spoke/intrinsics.hpp>

namespace spoke::library {

inline float sine(float x) { return __spoke_sin_f32(x); }
inline double sine(double x) { return __spoke_sin_f64(x); }

/// sin(pi * x) for x within [0, 1/2]. What the angle loses in rounding is put back, by a parabola
/// that is near enough to the slope.
template <typename T> T first_quadrant(T x) {
  constexpr T high = 3.14159265358979323846, low = 3.14159265358979323846L - high;
  const T angle = x * high, lost = __builtin_elementwise_fma(x, high, -angle) + x * low;
  return sine(angle) + lost * (1 - 4 * x * x);
}

/// The distance from x to the nearest even integer, with its sign. It is exact.
template <typename T> T from_even(T x) { return x - 2 * __builtin_elementwise_rint(x / 2); }

template <typename T> T sinpi(T x) {
  const T turn = from_even(x), size = __builtin_elementwise_abs(turn);
  const T value = first_quadrant(size > T(0.5) ? 1 - size : size);
  return __builtin_elementwise_copysign(value, value == 0 ? x : turn);
}

template <typename T> T cospi(T x) {
  const T rest = T(0.5) - __builtin_elementwise_abs(from_even(x));
  return __builtin_elementwise_copysign(first_quadrant(__builtin_elementwise_abs(rest)), rest);
}

} // namespace spoke::library
