; RUN: spoke-opt -p drop-strict-math %s | FileCheck %s

; CHECK-LABEL: @arithmetic(float %a, float %b) {
; CHECK: [[SUM:%.*]] = fadd float %a, %b
; CHECK: [[WIDE:%.*]] = fpext float [[SUM]] to double
; CHECK: [[SINE:%.*]] = call double @llvm.sin.f64(double [[WIDE]])
; CHECK: fcmp olt double [[SINE]], 1.0
define i1 @arithmetic(float %a, float %b) strictfp {
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %wide = call double @llvm.experimental.constrained.fpext.f64.f32(float %sum, metadata !"fpexcept.strict") strictfp
  %sine = call double @llvm.experimental.constrained.sin.f64(double %wide, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %less = call i1 @llvm.experimental.constrained.fcmps.f64(double %sine, double 1.0, metadata !"olt", metadata !"fpexcept.strict") strictfp
  ret i1 %less
}

; CHECK-LABEL: @rounding(
; CHECK-NEXT: ret i32 1
define i32 @rounding() {
  %mode = call i32 @llvm.get.rounding()
  ret i32 %mode
}

; A product and a sum stay apart.
; CHECK-LABEL: @plain(
; CHECK-NEXT: fmul float
; CHECK-NEXT: fadd float
define float @plain(float %a, float %b) {
  %product = fmul float %a, %b
  %sum = fadd float %product, %b
  ret float %sum
}
