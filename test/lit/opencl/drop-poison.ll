; RUN: spoke-opt -p opencl-drop-poison %s | FileCheck %s

; CHECK-LABEL: @speculated(
; CHECK-NEXT: %sum = add i32 %a, %b
; CHECK-NEXT: [[DISTANCE:%.*]] = and i32 %b, 31
; CHECK-NEXT: shl i32 %a, [[DISTANCE]]
define i32 @speculated(i32 %a, i32 %b, i1 %fits) {
  %sum = add nsw i32 %a, %b
  %moved = shl i32 %a, %b
  %frozen = freeze i32 %moved
  %result = select i1 %fits, i32 %sum, i32 %frozen
  ret i32 %result
}

; An index that overflows is undefined in LLVM too.
; CHECK-LABEL: @index(
; CHECK-NEXT: add nsw i32 %a, %b
; CHECK: lshr i32 %value, 3
define i32 @index(ptr %from, i32 %a, i32 %b) {
  %sum = add nsw i32 %a, %b
  %place = getelementptr i32, ptr %from, i32 %sum
  %value = load i32, ptr %place
  %moved = lshr i32 %value, 3
  ret i32 %moved
}

; CHECK-LABEL: @counters(
; CHECK: %next = add nsw i32 %tested, %step
; CHECK: %next_spare = add i32 %spare, %step
define void @counters(i32 %n, i32 %step) {
start:
  br label %test
test:
  %tested = phi i32 [ 0, %start ], [ %next, %round ]
  %spare = phi i32 [ %n, %start ], [ %next_spare, %round ]
  %stays = icmp slt i32 %tested, %n
  br i1 %stays, label %round, label %end
round:
  %next = add nsw i32 %tested, %step
  %next_spare = add nsw i32 %spare, %step
  br label %test
end:
  ret void
}
