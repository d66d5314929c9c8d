; RUN: split-file %s %t
; RUN: spoke-opt -p opencl-expand-operations %t/good.ll | FileCheck %s
; RUN: not spoke-opt -p opencl-expand-operations %t/unknown.ll 2>&1 | FileCheck %s --check-prefix=UNKNOWN

;--- good.ll
; CHECK-LABEL: @fuses(
; CHECK-NEXT: @llvm.fmuladd.f32(float %a, float %b, float %a)
; CHECK-NEXT: fmul float
; CHECK-NEXT: fadd contract float
; CHECK-NEXT: @_Z4fmodff
define float @fuses(float %a, float %b) {
  %product = fmul contract float %a, %b
  %fused = fadd contract float %product, %a
  %rounded = fmul float %fused, %b
  %sum = fadd contract float %rounded, %a
  %rest = frem float %sum, %b
  ret float %rest
}

; CHECK-LABEL: @copies(
; CHECK: load volatile i32
; CHECK: store volatile i32
define void @copies(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 4, i1 true)
  ret void
}

; CHECK-LABEL: @counts(
; CHECK-COUNT-2: call spir_func i64 @_Z3clzm
define i128 @counts(i128 %x) {
  %zeros = call i128 @llvm.ctlz.i128(i128 %x, i1 false)
  ret i128 %zeros
}

;--- unknown.ll
; UNKNOWN: OpenCL has no form of {{.*}}llvm.set.rounding
define void @has_an_effect() {
  call void @llvm.set.rounding(i32 0)
  ret void
}
