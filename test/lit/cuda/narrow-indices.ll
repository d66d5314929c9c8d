; RUN: spoke-opt -p cuda-narrow-indices %s | FileCheck %s

; CHECK-LABEL: @scaled(
; CHECK: [[ROW:%.*]] = shl i32 {{.*}}, 9
; CHECK: [[SUM:%.*]] = add i32 [[ROW]],
; CHECK: [[NEXT:%.*]] = add i32 [[SUM]], 64
; CHECK: [[WIDE:%.*]] = sext i32 [[NEXT]] to i64
; CHECK: [[BYTES:%.*]] = shl i64 [[WIDE]], 4
; CHECK-NEXT: ret i64 [[BYTES]]
define i64 @scaled(i64 %group, i64 %item) {
  %row = shl i64 %group, 41
  %column = shl i64 %item, 32
  %sum = add i64 %row, %column
  %next = add i64 %sum, 274877906944
  %bytes = ashr exact i64 %next, 28
  ret i64 %bytes
}

; A lower half may carry into the upper one.
; CHECK-LABEL: @carries(
; CHECK-NOT: i32
; CHECK: ret i64
define i64 @carries(i64 %item, i64 %any) {
  %column = shl i64 %item, 32
  %sum = add i64 %column, %any
  %index = ashr i64 %sum, 32
  ret i64 %index
}
