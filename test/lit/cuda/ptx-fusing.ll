; RUN: spoke-opt --lower=cuda %s | FileCheck %s --implicit-check-not=fma.

; ptxas may fuse a `mul` and an `add` unless they name their rounding. Two equal products would then
; not subtract to 0.
; CHECK: mul.rn.f32
; CHECK: mul.rn.f32
; CHECK: sub.rn.f32
; CHECK: mul.rn.f64
; CHECK: add.rn.f64
; CHECK: fma.rn.f32
define void @kernel(ptr %arguments) {
  %at = load ptr, ptr %arguments
  %x = load volatile float, ptr %at
  %y = load volatile float, ptr %at
  %xx = fmul float %x, %x
  %yy = fmul float %y, %y
  %gap = fsub float %xx, %yy
  store volatile float %gap, ptr %at

  %z = load volatile double, ptr %at, align 8
  %zz = fmul double %z, %z
  %sum = fadd double %zz, 1.0
  store volatile double %sum, ptr %at, align 8

  %w = load volatile float, ptr %at
  %fused = call float @llvm.fmuladd.f32(float %w, float %w, float 1.0)
  store volatile float %fused, ptr %at
  ret void
}
