// The rows of spoke/math.def that the C library lacks or computes too roughly, and the commonest
// ones for float. These are inlined and widened with the kernel, which spares a call.
#include "library/exponential.hpp"
#include "library/gamma.hpp"
#include "library/half_turns.hpp"
#include "library/logarithm.hpp"
#include "library/remainders.hpp"
#include "targets/host/library/quadrants.hpp"

#include <initializer_list>

extern "C" {

/// These are glibc's, for the rare angle that is too large for sine_by_quadrant.
__attribute__((const)) float __spoke_libm_sin_f32(float) noexcept;
__attribute__((const)) float __spoke_libm_cos_f32(float) noexcept;
float __spoke_sin_f32(float x) noexcept {
  const float sine = spoke::library::sine_by_quadrant(x, 0);
  if (__builtin_fabsf(x) > spoke::library::largest_near_angle) [[unlikely]]
    return __spoke_libm_sin_f32(x);
  return sine;
}
float __spoke_cos_f32(float x) noexcept {
  const float cosine = spoke::library::sine_by_quadrant(x, 1);
  if (__builtin_fabsf(x) > spoke::library::largest_near_angle) [[unlikely]]
    return __spoke_libm_cos_f32(x);
  return cosine;
}

float __spoke_log_f32(float x) noexcept {
  return spoke::library::logarithm(x, [](float a, float b) { return a / b; });
}

/// 2^n * e^r with |r| <= ln 2 / 2, by Taylor's series. Scaling in two steps reaches the subnormals.
float __spoke_exp_f32(float x) noexcept {
#pragma clang fp contract(fast)
  constexpr float rounder = 0x1.8p23F;
  const float bounded = x < -110 ? -110 : x > 110 ? 110 : x;
  const float shifted = bounded * 1.44269504F + rounder, n = shifted - rounder;
  const float r =
      bounded - n * float{spoke::library::ln2_high} - n * float(spoke::library::ln2_low);
  float series = 1.0F / 5040;
  for (const float factorial : {720.0F, 120.0F, 24.0F, 6.0F, 2.0F, 1.0F, 1.0F})
    series = series * r + 1 / factorial;
  const auto power =
      static_cast<int>(std::bit_cast<unsigned>(shifted) - std::bit_cast<unsigned>(rounder));
  const auto two_to = [](int exponent) { return std::bit_cast<float>((exponent + 127U) << 23); };
  return series * two_to(power >> 1) * two_to(power - (power >> 1));
}

// SYCL allows these 3 ulp. glibc's vector forms reach 3.05, 2.94, 3.75 and 3.49 in samples.
double __spoke_exp_f64(double x) noexcept { return spoke::library::exp(x); }
double __spoke_expm1_f64(double x) noexcept { return spoke::library::expm1(x); }
float __spoke_exp10_f32(float x) noexcept { return __spoke_exp10_f64(x); }
float __spoke_log10_f32(float x) noexcept {
  // log10(e) in two positive parts, so that infinities pass.
  constexpr float high = 0x1.bcb7bp-2F, low = 0.43429448190325182765 - double{high};
  const float natural = __spoke_log_f32(x);
  return __builtin_fmaf(natural, high, natural * low);
}

/// glibc's cube roots can be off by more than SYCL allows, so one step of Newton's method follows.
__attribute__((const)) double __spoke_libm_cbrt_f64(double) noexcept;
double __spoke_cbrt_f64(double x) noexcept {
  const double root = __spoke_libm_cbrt_f64(x), better = root - (root - x / (root * root)) / 3;
  return __builtin_isnan(better) ? root : better;
}
float __spoke_cbrt_f32(float x) noexcept { return __spoke_libm_cbrt_f64(x); }

/// glibc has no vector form. While the quotient fits a double's digits it is at most one too large,
/// and the fused remainder is exact.
__attribute__((const)) double __spoke_libm_fmod_f64(double, double) noexcept;
double __spoke_fmod_f64(double x, double y) noexcept {
  const double size = __builtin_fabs(x), period = __builtin_fabs(y), quotient = size / period;
  if (!(quotient < 0x1p52 && __builtin_isfinite(y))) [[unlikely]]
    return __spoke_libm_fmod_f64(x, y);
  const double rest = __builtin_fma(-__builtin_trunc(quotient), period, size);
  return __builtin_copysign(rest < 0 ? rest + period : rest, x);
}
float __spoke_fmod_f32(float x, float y) noexcept { return __spoke_fmod_f64(x, y); }

// glibc has no vector forms of these either.
float __spoke_remainder_f32(float x, float y) noexcept {
  return spoke::library::nearest_remainder(x, y);
}
double __spoke_remainder_f64(double x, double y) noexcept {
  return spoke::library::nearest_remainder(x, y);
}
float __spoke_tgamma_f32(float x) noexcept { return spoke::library::gamma(x); }
double __spoke_tgamma_f64(double x) noexcept { return spoke::library::gamma(x); }
float __spoke_lgamma_f32(float x) noexcept { return spoke::library::logarithm_of_gamma(x); }
double __spoke_lgamma_f64(double x) noexcept { return spoke::library::logarithm_of_gamma(x); }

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
