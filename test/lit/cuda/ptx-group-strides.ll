; A loop that asks for its step in each round has several rounds' loads in flight all the same.
; RUN: spoke-opt --lower cuda --set=cuda-archs=90 --kind=nd_range %s | FileCheck %s

; CHECK: ld.global.b32
; CHECK-NOT: bra
; CHECK: ld.global.b32
; CHECK-NOT: bra
; CHECK: ld.global.b32
define void @kernel(ptr %arguments) {
entry:
  %data = load ptr, ptr %arguments
  %place = getelementptr i8, ptr %arguments, i64 8
  %n = load i64, ptr %place
  %first = call i64 @__spoke_local_id(i32 0)
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %grown, %loop ]
  %at = getelementptr i32, ptr %data, i64 %i
  %value = load i32, ptr %at
  %grown = add i32 %sum, %value
  %step = call i64 @__spoke_local_size(i32 0)
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %grown, ptr %data
  ret void
}
declare i64 @__spoke_local_id(i32) memory(none) nounwind willreturn
declare i64 @__spoke_local_size(i32) memory(none) nounwind willreturn
