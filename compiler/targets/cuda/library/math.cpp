// Math on the GPU's special function unit, and the parts of NVIDIA's libdevice that libclc calls
// but does not have. The error bounds of the instructions are those of the PTX manual.
#include "library/half_turns.hpp"
#include "library/logarithm.hpp"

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

} // namespace

extern "C" {

float __spoke_rsqrt_f32(float x) noexcept { return rsqrt_approx(x); }
float __spoke_exp2_f32(float x) noexcept { return exp2_approx(x); }

/// 2^(x * log2(e)), where the part of the product that rounding loses corrects the result.
float __spoke_exp_f32(float x) noexcept {
  constexpr float high = log2_e, low = log2_e - double{high};
  const float power = x * high, lost = fma(x, low, fma(x, high, -power));
  const float rough = exp2_approx(power);
  return __builtin_fabsf(power) < 128 ? fma(rough, lost * float{ln2}, rough) : rough;
}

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
