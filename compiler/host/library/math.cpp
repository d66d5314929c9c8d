// The rows of spoke/math.def that the C library lacks, in terms of those that it has.
#include "library/half_turns.hpp"

extern "C" {

float lgammaf_r(float, int *) noexcept;
double lgamma_r(double, int *) noexcept;

// The plain lgamma writes a global variable.
float __spoke_lgamma_f32(float x) noexcept {
  int sign = 0;
  return lgammaf_r(x, &sign);
}
double __spoke_lgamma_f64(double x) noexcept {
  int sign = 0;
  return lgamma_r(x, &sign);
}

float __spoke_sinpi_f32(float x) noexcept { return spoke::library::sinpi(x); }
double __spoke_sinpi_f64(double x) noexcept { return spoke::library::sinpi(x); }
float __spoke_cospi_f32(float x) noexcept { return spoke::library::cospi(x); }
double __spoke_cospi_f64(double x) noexcept { return spoke::library::cospi(x); }
float __spoke_rsqrt_f32(float x) noexcept { return 1 / __builtin_sqrtf(x); }
double __spoke_rsqrt_f64(double x) noexcept { return 1 / __builtin_sqrt(x); }

#define SPOKE_AS_PRECISE(name)                                                                     \
  float __spoke_native_##name##_f32(float x) noexcept { return __spoke_##name##_f32(x); }
SPOKE_AS_PRECISE(cos)
SPOKE_AS_PRECISE(exp)
SPOKE_AS_PRECISE(exp2)
SPOKE_AS_PRECISE(exp10)
SPOKE_AS_PRECISE(log)
SPOKE_AS_PRECISE(log2)
SPOKE_AS_PRECISE(log10)
SPOKE_AS_PRECISE(rsqrt)
SPOKE_AS_PRECISE(sin)
SPOKE_AS_PRECISE(tan)
float __spoke_native_recip_f32(float x) noexcept { return 1 / x; }
float __spoke_native_sqrt_f32(float x) noexcept { return __builtin_sqrtf(x); }
}
