; RUN: spoke-opt --lower cuda --set=cuda-archs=all %s | FileCheck %s

; CHECK: .target sm_90
; CHECK-DAG: add.rn.f16x2
; CHECK-DAG: mul.rn.bf16 
; A float that is no bfloat16 is not rounded before the sum.
; CHECK-DAG: add.rn.f32
; CHECK-DAG: cvt.rn.bf16.f32
; CHECK: .target sm_70
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %at1 = getelementptr half, ptr %data, i64 1
  %first = load half, ptr %data, align 4
  %second = load half, ptr %at1
  %new_first = fadd half %first, 1.0
  %new_second = fadd half %second, 2.0
  store half %new_first, ptr %data, align 4
  store half %new_second, ptr %at1

  %bits = load volatile i16, ptr %data
  %word = zext i16 %bits to i32
  %upper = shl i32 %word, 16
  %real = bitcast i32 %upper to float
  %product = fmul float %real, 3.0
  %short_product = call i16 @__spoke_as_bfloat16(i16 0, float %product)
  store volatile i16 %short_product, ptr %data
  %sum = fadd float %real, 0x3FF0000020000000
  %short_sum = call i16 @__spoke_as_bfloat16(i16 0, float %sum)
  store volatile i16 %short_sum, ptr %data
  ret void
}
declare i16 @__spoke_as_bfloat16(i16, float) memory(none)
