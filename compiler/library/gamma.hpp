// The gamma function, for targets whose math library has only exp(lgamma(x)), which loses as many
// digits as the logarithm has before its point.
#pragma once

#include "library/half_turns.hpp"

#include <limits>

namespace spoke::library {

inline float power(float x, float y) { return __spoke_pow_f32(x, y); }
inline double power(double x, double y) { return __spoke_pow_f64(x, y); }
inline float exponential(float x) { return __spoke_exp_f32(x); }
inline double exponential(double x) { return __spoke_exp_f64(x); }

/// The sum of the first `Terms` coefficients times the powers of x.
template <int Terms, typename T> T polynomial(const double *coefficients, T x) {
  if constexpr (Terms == 1)
    return T(*coefficients);
  else
    return __builtin_elementwise_fma(polynomial<Terms - 1>(coefficients + 1, x), x,
                                     T(*coefficients));
}

/// By the recurrence, from the nearest x within 1/2 of 1. Small factorials come out exact.
template <typename T> T gamma_of_small(T x) {
  // Taylor's series of 1 / gamma(1 + t).
  static constexpr double series[] = {1.0,
                                      0.5772156649015329,
                                      -0.6558780715202539,
                                      -0.04200263503409524,
                                      0.16653861138229148,
                                      -0.04219773455554433,
                                      -0.009621971527876973,
                                      0.0072189432466631,
                                      -0.0011651675918590652,
                                      -0.00021524167411495098,
                                      0.0001280502823881162,
                                      -2.013485478078824e-05,
                                      -1.2504934821426706e-06,
                                      1.133027231981696e-06,
                                      -2.056338416977607e-07,
                                      6.116095104481416e-09,
                                      5.002007644469223e-09,
                                      -1.18127457048702e-09,
                                      1.0434267116911005e-10,
                                      7.782263439905071e-12};
  const T whole = __builtin_elementwise_rint(x);
  const T inverse = polynomial<sizeof(T) == 4 ? 11 : 20>(series, x - whole);
  const int steps = static_cast<int>(whole);
  T product = steps > 0 ? 1 : x;
  for (int step = 1; step < steps; ++step) product *= x - T(step);
  for (int step = 1; step <= -steps; ++step) product *= x + T(step);
  return steps > 0 ? product / inverse : 1 / inverse / product;
}

/// By Stirling's series, and for a negative x by reflection.
template <typename T> T gamma_of_large(T x) {
  static constexpr double series[] = {1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                                      1.0 / 1188, -691.0 / 360360, 1.0 / 156};
  // Beyond this every result is infinite or zero, and up to it neither factor below overflows.
  constexpr T far = sizeof(T) == 4 ? 44 : 200;
  constexpr T pi = 3.14159265358979323846, root_of_two_pi = 2.50662827463100050242;
  const T size = __builtin_elementwise_abs(x) > far ? far : __builtin_elementwise_abs(x);
  const T correction = polynomial<sizeof(T) == 4 ? 3 : 7>(series, 1 / (size * size)) / size;
  const T first = power(size, size / 2 - T(0.25));
  const T second = first * exponential(-size) * (root_of_two_pi * exponential(correction));
  return x > 0 ? first * second : pi / (sinpi(x) * size * second) / first;
}

template <typename T> T gamma(T x) {
  if (x < 0 && x == __builtin_elementwise_rint(x)) return std::numeric_limits<T>::quiet_NaN();
  return __builtin_elementwise_abs(x) < 12 ? gamma_of_small(x) : gamma_of_large(x);
}

} // namespace spoke::library
