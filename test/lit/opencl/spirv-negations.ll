; RUN: spoke-opt -p opencl-spirv-negations %s | FileCheck %s

; CHECK-LABEL: @with_barrier(
; CHECK: [[ONES:%.*]] = sub i64 %{{.*}}, 1
; CHECK-NEXT: [[NARROW:%.*]] = trunc i64 [[ONES]] to i32
; CHECK-NEXT: [[SIGN:%.*]] = and i32 [[NARROW]], -2147483648
; CHECK-NEXT: [[BITS:%.*]] = bitcast float %single to i32
; CHECK-NEXT: xor i32 [[BITS]], [[SIGN]]
; CHECK: and i64 [[ONES]], -9223372036854775808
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

; CHECK-LABEL: @integers(
; CHECK: [[ZERO:%.*]] = trunc i64 %{{.*}} to i32
; CHECK-NEXT: %wraps = sub i32 [[ZERO]], %n
; CHECK-NEXT: %cannot = sub nsw i32 0, %n
; CHECK-NEXT: %index = sub i32 0, %n
define void @integers(ptr %out, i32 %n) {
  %wraps = sub i32 0, %n
  %cannot = sub nsw i32 0, %n
  %index = sub i32 0, %n
  %place = getelementptr i32, ptr %out, i32 %index
  store i32 %wraps, ptr %place
  store i32 %cannot, ptr %out
  ret void
}

declare spir_func void @_Z7barrierj(i32)
