; RUN: spoke-opt -p opencl-entry-point %s | FileCheck %s --check-prefixes=CHECK,PRECISE
; RUN: spoke-opt -p opencl-entry-point --set=fast-math=true %s | FileCheck %s --check-prefixes=CHECK,FAST

; PRECISE: @_Z3expf(
; FAST: @_Z10native_expf(
; OpenCL has no native form for a double, nor one of pow that takes negative bases.
; CHECK: @_Z3powff(
; CHECK: @_Z3expd(
define void @kernel(ptr %arguments) {
  %at = load ptr, ptr %arguments
  %x = load float, ptr %at
  %grown = call float @__spoke_exp_f32(float %x)
  %power = call float @__spoke_pow_f32(float %x, float %grown)
  %wide = fpext float %power to double
  %result = call double @__spoke_exp_f64(double %wide)
  store double %result, ptr %at
  ret void
}

declare float @__spoke_exp_f32(float)
declare float @__spoke_pow_f32(float, float)
declare double @__spoke_exp_f64(double)
