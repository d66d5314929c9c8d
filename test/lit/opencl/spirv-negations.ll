; RUN: spoke-opt -p opencl-spirv-negations %s | FileCheck %s

; CHECK-LABEL: @with_barrier(
; CHECK: [[ONES:%.*]] = sub i64 %{{.*}}, 1
; CHECK-NEXT: [[NARROW:%.*]] = trunc i64 [[ONES]] to i32
; CHECK-NEXT: [[SIGN:%.*]] = shl i32 [[NARROW]], 31
; CHECK-NEXT: [[BITS:%.*]] = bitcast float %single to i32
; CHECK-NEXT: xor i32 [[BITS]], [[SIGN]]
; CHECK: shl i64 [[ONES]], 63
; CHECK-NOT: fneg
; CHECK: ret void
define void @with_barrier(ptr %out, float %single, double %wide) {
  %first = fneg float %single
  %second = fneg double %wide
  call spir_func void @_Z7barrierj(i32 3)
  store float %first, ptr %out
  store double %second, ptr %out
  ret void
}

; CHECK-LABEL: @without(
; CHECK-NEXT: fneg float %x
define float @without(float %x) {
  %negated = fneg float %x
  ret float %negated
}

declare spir_func void @_Z7barrierj(i32)
