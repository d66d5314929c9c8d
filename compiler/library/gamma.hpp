// The gamma function, for targets whose math library has only exp(lgamma(x)), which loses as many
// digits as the logarithm has before its point. And that logarithm, for those with no vector form.
#pragma once

#include "library/half_turns.hpp"

#include <limits>

namespace spoke::library {

inline float power(float x, float y) { return __spoke_pow_f32(x, y); }
inline double power(double x, double y) { return __spoke_pow_f64(x, y); }
inline float exponential(float x) { return __spoke_exp_f32(x); }
inline double exponential(double x) { return __spoke_exp_f64(x); }
inline float log_of_size(float x) { return __spoke_log_f32(__builtin_fabsf(x)); }
inline double log_of_size(double x) { return __spoke_log_f64(__builtin_fabs(x)); }
inline float log_of_one_plus(float x) { return __spoke_log1p_f32(x); }
inline double log_of_one_plus(double x) { return __spoke_log1p_f64(x); }

/// The sum of the first `Terms` coefficients times the powers of x.
template <int Terms, typename T> T polynomial(const double *coefficients, T x) {
  if constexpr (Terms == 1)
    return T(*coefficients);
  else
    return __builtin_elementwise_fma(polynomial<Terms - 1>(coefficients + 1, x), x,
                                     T(*coefficients));
}

/// 1 / gamma(1 + t) is 1 + t times this, by Taylor's series for t within 1/2 of 0.
template <typename T> T slope_of_inverse(T t) {
  static constexpr double series[] = {
      0.5772156649015329,    -0.6558780715202539,    -0.04200263503409524,
      0.16653861138229148,   -0.04219773455554433,   -0.009621971527876973,
      0.0072189432466631,    -0.0011651675918590652, -0.00021524167411495098,
      0.0001280502823881162, -2.013485478078824e-05, -1.2504934821426706e-06,
      1.133027231981696e-06, -2.056338416977607e-07, 6.116095104481416e-09,
      5.002007644469223e-09, -1.18127457048702e-09,  1.0434267116911005e-10,
      7.782263439905071e-12};
  return polynomial<sizeof(T) == 4 ? 10 : 19>(series, t);
}

/// The factor, or below 1/2 the divisor, by which the recurrence goes from x within 1/2 of 1 to an
/// x that is nearest to `whole`.
template <typename T> T recurrence(T x, T whole) {
  const int steps = static_cast<int>(whole);
  T product = steps > 0 ? 1 : x;
  for (int step = 1; step < steps; ++step) product *= x - T(step);
  for (int step = 1; step <= -steps; ++step) product *= x + T(step);
  return product;
}

/// Small factorials come out exact.
template <typename T> T gamma_of_small(T x) {
  const T whole = __builtin_elementwise_rint(x), t = x - whole, product = recurrence(x, whole);
  const T inverse = __builtin_elementwise_fma(slope_of_inverse(t), t, T(1));
  return whole > 0 ? product / inverse : 1 / inverse / product;
}

/// What Stirling's series adds to the logarithm of his formula.
template <typename T> T stirlings_correction(T x) {
  static constexpr double series[] = {1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                                      1.0 / 1188, -691.0 / 360360, 1.0 / 156};
  return polynomial<sizeof(T) == 4 ? 3 : 7>(series, 1 / (x * x)) / x;
}

inline constexpr int least_for_stirling = 12;

/// By that series, and for a negative x by reflection.
template <typename T> T gamma_of_large(T x) {
  // Beyond this every result is infinite or zero, and up to it neither factor below overflows.
  constexpr T far = sizeof(T) == 4 ? 44 : 200;
  constexpr T pi = 3.14159265358979323846, root_of_two_pi = 2.50662827463100050242;
  const T size = __builtin_elementwise_abs(x) > far ? far : __builtin_elementwise_abs(x);
  const T correction = stirlings_correction(size);
  const T first = power(size, size / 2 - T(0.25));
  const T second = first * exponential(-size) * (root_of_two_pi * exponential(correction));
  return x > 0 ? first * second : pi / (sinpi(x) * size * second) / first;
}

template <typename T> T gamma(T x) {
  if (x < 0 && x == __builtin_elementwise_rint(x)) return std::numeric_limits<T>::quiet_NaN();
  return __builtin_elementwise_abs(x) < least_for_stirling ? gamma_of_small(x) : gamma_of_large(x);
}

template <typename T> T logarithm_of_gamma(T x) {
  const T size = __builtin_elementwise_abs(x), whole = __builtin_elementwise_rint(x);
  if (x <= 0 && x == whole) return std::numeric_limits<T>::infinity();
  if (size < least_for_stirling) {
    const T t = x - whole, steps = log_of_size(recurrence(x, whole));
    return (whole > 0 ? steps : -steps) - log_of_one_plus(t * slope_of_inverse(t));
  }
  // These are ln(2 pi) / 2 - 1/2, and ln(pi).
  constexpr T constant = 0.41893853320467274178, log_of_pi = 1.14472988584940017414;
  const T direct =
      (size - T(0.5)) * (log_of_size(size) - 1) + (constant + stirlings_correction(size));
  return x < 0 ? log_of_pi - log_of_size(sinpi(x) * size) - direct : direct;
}

} // namespace spoke::library
