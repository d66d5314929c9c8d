; RUN: spoke-opt -p cuda-normal-roots %s | FileCheck %s

; CHECK: @llvm.nvvm.rsqrt.approx.ftz.f(float %sum)
; CHECK: @llvm.nvvm.rsqrt.approx.ftz.f(float %fused)
; CHECK: @llvm.nvvm.rsqrt.approx.f(float %tiny)
; CHECK: @llvm.nvvm.rsqrt.approx.f(float %unknown)
; CHECK: @llvm.nvvm.rsqrt.approx.f(float %scaled)
define void @kernel(float %x, float %y) {
  %sum = fadd float %x, 0.5
  %fused = call float @llvm.fmuladd.f32(float %x, float %y, float 0.25)
  %tiny = fadd float %x, 0x3870000000000000
  %unknown = fadd float %x, %y
  %scaled = call float @llvm.fmuladd.f32(float %x, float 0.25, float %y)
  call float @llvm.nvvm.rsqrt.approx.f(float %sum)
  call float @llvm.nvvm.rsqrt.approx.f(float %fused)
  call float @llvm.nvvm.rsqrt.approx.f(float %tiny)
  call float @llvm.nvvm.rsqrt.approx.f(float %unknown)
  call float @llvm.nvvm.rsqrt.approx.f(float %scaled)
  ret void
}
