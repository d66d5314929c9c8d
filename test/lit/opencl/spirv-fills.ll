; RUN: spoke-opt -p opencl-spirv-fills %s | FileCheck %s

; CHECK-LABEL: @words(
; CHECK: [[ONES:%.*]] = sub i64 %{{.*}}, 1
; CHECK-NEXT: [[ZERO:%.*]] = add i64 [[ONES]], 1
; CHECK-NEXT: store i64 [[ZERO]], ptr %own
; CHECK-NEXT: [[NARROW:%.*]] = trunc i64 [[ONES]] to i32
; CHECK-NEXT: [[ZERO:%.*]] = add i32 [[NARROW]], 1
; CHECK-NEXT: store i32 [[ZERO]], ptr %own, align 4
; CHECK-NEXT: [[NARROW:%.*]] = trunc i64 [[ONES]] to i16
; CHECK-NEXT: [[SEVENS:%.*]] = add i16 [[NARROW]], 1800
; CHECK-NEXT: store i16 [[SEVENS]], ptr %own
define void @words(ptr %own) {
  store i64 0, ptr %own
  store float 0.0, ptr %own
  store i16 u0x0707, ptr %own
  ret void
}

; CHECK-LABEL: @no_fills(
; CHECK-NEXT: store i32 7, ptr %own
; CHECK-NEXT: store i32 %word, ptr %own
; CHECK-NEXT: store i32 0, ptr addrspace(1) %shared
define void @no_fills(ptr %own, ptr addrspace(1) %shared, i32 %word) {
  store i32 7, ptr %own
  store i32 %word, ptr %own
  store i32 0, ptr addrspace(1) %shared
  ret void
}

; Both bytes are 0 or both 255, which only the driver sees.
; CHECK-LABEL: @bytes(
; CHECK: store volatile i8 %low, ptr %own
; CHECK: store volatile i8 %high, ptr %next
; CHECK-NEXT: store i8 %high, ptr addrspace(1) %shared
define void @bytes(ptr %own, ptr addrspace(1) %shared, i1 %is_set) {
  %wide = sext i1 %is_set to i16
  %low = trunc i16 %wide to i8
  store i8 %low, ptr %own
  %shifted = lshr i16 %wide, 8
  %high = trunc i16 %shifted to i8
  %next = getelementptr i8, ptr %own, i64 1
  store i8 %high, ptr %next
  store i8 %high, ptr addrspace(1) %shared
  ret void
}
