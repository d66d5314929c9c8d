; RUN: spoke-opt -p host-scalar-math %s | FileCheck %s

; CHECK-LABEL: @kernel(
; CHECK-NEXT: [[SINE:%.*]] = call float @sinf(float %x)
; CHECK-NEXT: call float @powf(float [[SINE]], float %x)
; CHECK-NEXT: call double @atan2(double %y, double 1.0
; CHECK-NEXT: call double @cbrt(double %y)
; CHECK-NEXT: call <8 x float> @__spoke_sin_f32.8(<8 x float> %lanes)
; CHECK-NEXT: call float @own_sin_f32(float %x)
; CHECK-NEXT: call i32 @__spoke_lane_id()
define void @kernel(float %x, double %y, <8 x float> %lanes) {
  %sine = call float @__spoke_sin_f32(float %x)
  %power = call float @__spoke_pow_f32(float %sine, float %x)
  %angle = call double @__spoke_atan2_f64(double %y, double 1.0)
  %root = call double @__spoke_libm_cbrt_f64(double %y)
  %sines = call <8 x float> @__spoke_sin_f32.8(<8 x float> %lanes)
  %own = call float @own_sin_f32(float %x)
  %lane = call i32 @__spoke_lane_id()
  ret void
}
declare float @__spoke_sin_f32(float)
declare float @__spoke_pow_f32(float, float)
declare double @__spoke_atan2_f64(double, double)
declare double @__spoke_libm_cbrt_f64(double)
declare <8 x float> @__spoke_sin_f32.8(<8 x float>)
declare float @own_sin_f32(float)
declare i32 @__spoke_lane_id()

; No kernel reads errno.
; CHECK: declare float @sinf(float) [[PURE:#[0-9]+]]
; CHECK: attributes [[PURE]] = { nounwind willreturn memory(none) }
