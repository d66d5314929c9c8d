// Math on the GPU's special function unit, and what libclc needs to stand in for NVIDIA's
// libdevice: the functions that it gets wrong, and those that it calls but does not have. The error
// bounds of the instructions are those of the PTX manual.
#include "library/gamma.hpp"
#include "library/half_turns.hpp"
#include "library/logarithm.hpp"
#include "library/remainders.hpp"

float exp2_approx(float) __asm__("llvm.nvvm.ex2.approx.f32");
float exp2_flushing(float) __asm__("llvm.nvvm.ex2.approx.ftz.f32");
float log2_flushing(float) __asm__("llvm.nvvm.lg2.approx.ftz.f");
float sin_approx(float) __asm__("llvm.nvvm.sin.approx.f");
float cos_approx(float) __asm__("llvm.nvvm.cos.approx.f");
float sqrt_flushing(float) __asm__("llvm.nvvm.sqrt.approx.ftz.f");
float reciprocal_flushing(float) __asm__("llvm.nvvm.rcp.approx.ftz.f");
float rsqrt_approx(float) __asm__("llvm.nvvm.rsqrt.approx.f");
float rsqrt_flushing(float) __asm__("llvm.nvvm.rsqrt.approx.ftz.f");

namespace {

constexpr double ln2 = 0.693147180559945309417, log2_e = 1.44269504088896340736,
                 log2_10 = 3.32192809488736234787;

template <typename T> T fma(T x, T y, T z) { return __builtin_elementwise_fma(x, y, z); }

/// libclc's sinh and cosh index a table with their argument, so it must convert to an int. Their
/// results are infinite long before this bound.
template <typename T> T with_bounded_argument(T (*function)(T), T x) {
  constexpr T bound = 1000;
  const T size = __builtin_elementwise_abs(x);
  const T result = function(size < bound ? x : __builtin_elementwise_copysign(bound, x));
  return __builtin_isnan(x) ? x : result;
}

} // namespace

extern "C" {

// libclc's own forms, which those below improve on.
#define SPOKE_MATH_UNARY(name)                                                                     \
  float __spoke_libclc_##name##_f32(float) noexcept;                                               \
  double __spoke_libclc_##name##_f64(double) noexcept;
#define SPOKE_MATH_BINARY(name)                                                                    \
  float __spoke_libclc_##name##_f32(float, float) noexcept;                                        \
  double __spoke_libclc_##name##_f64(double, double) noexcept;
#include <spoke/math.def>

float __spoke_rsqrt_f32(float x) noexcept { return rsqrt_approx(x); }
float __spoke_exp2_f32(float x) noexcept { return exp2_approx(x); }

/// 2^n * 2^(x * log2(e) - n), for the nearest n that a normal number can have as its exponent. The
/// second power is then normal wherever it matters, and a subnormal result is rounded once.
float __spoke_exp_f32(float x) noexcept {
  constexpr float high = log2_e, low = log2_e - double{high};
  // Adding this rounds to an integer, and leaves it in the last bits as a biased exponent.
  constexpr float rounder = 0x1.8p23F + 127;
  const float shifted =
      __builtin_fminf(__builtin_fmaxf(fma(x, high, rounder), rounder - 126), rounder + 127);
  const float rest = fma(x, low, fma(x, high, rounder - shifted));
  return exp2_flushing(rest) * std::bit_cast<float>(std::bit_cast<unsigned>(shifted) << 23);
}

/// libclc's has no subnormal results. Where those begin, the asymptotic series is short.
float __spoke_erfc_f32(float x) noexcept {
  if (!(x > 9)) [[likely]]
    return __spoke_libclc_erfc_f32(x);
  static constexpr double series[] = {1, -1, 3, -15, 105};
  constexpr float root_of_pi = 1.77245385090551602730F;
  const float bounded = __builtin_fminf(x, 11), square = bounded * bounded;
  const float lost = fma(bounded, bounded, -square);
  return spoke::library::polynomial<5>(series, 0.5F / square) * (1 - lost) /
         (bounded * root_of_pi) * __spoke_exp_f32(-square);
}

/// libclc's converts the result's exponent to an int, however large it is. Where the result is
/// sure to be out of range, it is asked for the sign alone.
double __spoke_pow_f64(double x, double y) noexcept {
  // |log2 x| is between 1 and 1075 times this.
  const double distance = __builtin_fmin(__builtin_fabs(__builtin_fabs(x) - 1), 1);
  const bool is_out = __builtin_fabs(y) * distance > 4096 && x != 0 && __builtin_isfinite(x);
  const double power = __spoke_libclc_pow_f64(is_out ? __builtin_copysign(1, x) : x, y);
  if (!is_out) [[likely]]
    return power;
  return power * ((__builtin_fabs(x) > 1) == (y > 0) ? __builtin_inf() : 0);
}

float __spoke_fmod_f32(float x, float y) noexcept { return spoke::library::modulo(x, y); }
double __spoke_fmod_f64(double x, double y) noexcept { return spoke::library::modulo(x, y); }
float __spoke_remainder_f32(float x, float y) noexcept {
  return spoke::library::nearest_remainder(x, y);
}
double __spoke_remainder_f64(double x, double y) noexcept {
  return spoke::library::nearest_remainder(x, y);
}
float __spoke_cosh_f32(float x) noexcept {
  return with_bounded_argument(__spoke_libclc_cosh_f32, x);
}
double __spoke_cosh_f64(double x) noexcept {
  return with_bounded_argument(__spoke_libclc_cosh_f64, x);
}
float __spoke_sinh_f32(float x) noexcept {
  return with_bounded_argument(__spoke_libclc_sinh_f32, x);
}
double __spoke_sinh_f64(double x) noexcept {
  return with_bounded_argument(__spoke_libclc_sinh_f64, x);
}
/// libclc's is no number at minus infinity, and overflows just below zero.
float __spoke_lgamma_f32(float x) noexcept {
  // This near to the pole, its two sides are equal.
  if (x > -0x1p-30f) x = __builtin_fabsf(x);
  return x <= 0 && x == __builtin_truncf(x) ? __builtin_inff() : __spoke_libclc_lgamma_f32(x);
}
float __spoke_tgamma_f32(float x) noexcept { return spoke::library::gamma(x); }
double __spoke_tgamma_f64(double x) noexcept { return spoke::library::gamma(x); }

// libclc's give zeros of the wrong sign.
#define SPOKE_KEEP_ZERO(name)                                                                      \
  double __spoke_##name##_f64(double x) noexcept {                                                 \
    const double result = __spoke_libclc_##name##_f64(x);                                          \
    return x == 0 ? x : result;                                                                    \
  }
SPOKE_KEEP_ZERO(asin)
SPOKE_KEEP_ZERO(atan)
SPOKE_KEEP_ZERO(erf)
SPOKE_KEEP_ZERO(expm1)
SPOKE_KEEP_ZERO(sin)
SPOKE_KEEP_ZERO(tan)
float __spoke_cospi_f32(float x) noexcept { return __spoke_libclc_cospi_f32(x) + 0.0F; }
double __spoke_cospi_f64(double x) noexcept { return __spoke_libclc_cospi_f64(x) + 0.0; }

float __spoke_native_cos_f32(float x) noexcept { return cos_approx(x); }
float __spoke_native_sin_f32(float x) noexcept { return sin_approx(x); }
float __spoke_native_tan_f32(float x) noexcept {
  return sin_approx(x) * reciprocal_flushing(cos_approx(x));
}
float __spoke_native_exp_f32(float x) noexcept { return exp2_flushing(x * float{log2_e}); }
float __spoke_native_exp2_f32(float x) noexcept { return exp2_flushing(x); }
float __spoke_native_exp10_f32(float x) noexcept { return exp2_flushing(x * float{log2_10}); }
float __spoke_native_log_f32(float x) noexcept { return log2_flushing(x) * float{ln2}; }
float __spoke_native_log2_f32(float x) noexcept { return log2_flushing(x); }
float __spoke_native_log10_f32(float x) noexcept { return log2_flushing(x) * float{1 / log2_10}; }
/// For fast math. Unlike CUDA's own, it takes a negative base, and 0 to the power of 0.
float __spoke_native_pow_f32(float x, float y) noexcept {
  const float size =
      exp2_flushing(y * __builtin_fmaxf(log2_flushing(__builtin_fabsf(x)), -0x1p127F));
  const float sign = __builtin_truncf(y) != y           ? __builtin_nanf("")
                     : __builtin_truncf(y / 2) != y / 2 ? -1
                                                        : 1;
  return x < 0 ? sign * size : size;
}
float __spoke_native_recip_f32(float x) noexcept { return reciprocal_flushing(x); }
float __spoke_native_rsqrt_f32(float x) noexcept { return rsqrt_flushing(x); }
float __spoke_native_sqrt_f32(float x) noexcept { return sqrt_flushing(x); }

int __nv_isinff(float x) { return __builtin_isinf(x); }
int __nv_isinfd(double x) { return __builtin_isinf(x); }
float __nv_logf(float x) {
  return spoke::library::logarithm(x, [](float a, float b) { return a * reciprocal_flushing(b); });
}
double __nv_log(double x) {
  return spoke::library::logarithm(x, [](double a, double b) { return a / b; });
}
float __nv_rsqrtf(float x) { return rsqrt_approx(x); }
double __nv_rsqrt(double x) { return 1 / __builtin_sqrt(x); }
float __nv_sinpif(float x) { return spoke::library::sinpi(x); }
double __nv_sinpi(double x) { return spoke::library::sinpi(x); }
float __nv_sqrtf(float x) { return __builtin_sqrtf(x); }
double __nv_sqrt(double x) { return __builtin_sqrt(x); }
}
