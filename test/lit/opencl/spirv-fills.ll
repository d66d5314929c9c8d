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

; CHECK-LABEL: @bytes(
; CHECK: store volatile i8 5,
; CHECK-COUNT-2: store volatile i8 %twice,
; CHECK: store volatile i8 %in_each_round,
; CHECK-NEXT: store i8 %k,
define void @bytes(ptr %own, i8 %twice, i8 %in_each_round) {
entry:
  store i8 5, ptr %own
  store i8 %twice, ptr %own
  store i8 %twice, ptr %own
  br label %round
round:
  %k = phi i8 [ 0, %entry ], [ %next, %round ]
  %element = getelementptr i8, ptr %own, i8 %k
  store i8 %in_each_round, ptr %element
  store i8 %k, ptr %own
  %next = add i8 %k, 1
  %ends = icmp eq i8 %next, 100
  br i1 %ends, label %done, label %round
done:
  ret void
}

; CHECK-LABEL: @bytes_of_a_widened_number(
; CHECK: store i8 %low,
; CHECK-NEXT: store volatile i8 %high,
define void @bytes_of_a_widened_number(ptr %own, i8 %narrow) {
  %wide = zext i8 %narrow to i64
  %low = trunc i64 %wide to i8
  %shifted = lshr i64 %wide, 8
  %high = trunc i64 %shifted to i8
  store i8 %low, ptr %own
  store i8 %high, ptr %own
  ret void
}
