; RUN: spoke-opt -p opencl-spirv-counts %s | FileCheck %s

; CHECK-LABEL: @a_sum(
; CHECK: %stays = icmp ult i64 %next, %n
define void @a_sum(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %sum = phi i32 [ 0, %start ], [ %grown, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %grown = add i32 %sum, %value
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  store i32 %grown, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: @a_difference(
; CHECK: [[MASKED:%.*]] = and i64 %next, %
; CHECK-NEXT: %stays = icmp ult i64 [[MASKED]], %n
define void @a_difference(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %sum = phi i32 [ 0, %start ], [ %less, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %less = sub i32 %sum, %value
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  store i32 %less, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: @a_copy(
; CHECK: %stays = icmp ult i64 %next, %n
define void @a_copy(ptr addrspace(1) %row, ptr addrspace(1) %other, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %to = getelementptr i32, ptr addrspace(1) %other, i64 %k
  store i32 %value, ptr addrspace(1) %to
  store i32 0, ptr addrspace(1) %at
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: @two_rounds_apart(
; CHECK: [[MASKED:%.*]] = and i64 %next, %
; CHECK-NEXT: %stays = icmp ult i64 [[MASKED]], %n
define void @two_rounds_apart(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %to = getelementptr i32, ptr addrspace(1) %at, i64 2
  store i32 %value, ptr addrspace(1) %to
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: @a_step_that_may_be_zero(
; CHECK: [[MASKED:%.*]] = and i64 %next, %
; CHECK-NEXT: %stays = icmp ult i64 [[MASKED]], %n
define void @a_step_that_may_be_zero(ptr addrspace(1) %row, ptr addrspace(1) %other, i64 %step, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %index = mul i64 %k, %step
  %to = getelementptr i32, ptr addrspace(1) %other, i64 %index
  store i32 %value, ptr addrspace(1) %to
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: @a_last_value(
; CHECK: [[MASKED:%.*]] = and i64 %next, %
; CHECK-NEXT: %stays = icmp ult i64 [[MASKED]], %n
define void @a_last_value(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  store i32 %value, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: @the_sum_before_the_last_round(
; CHECK: [[MASKED:%.*]] = and i64 %next, %
; CHECK-NEXT: %stays = icmp ult i64 [[MASKED]], %n
define void @the_sum_before_the_last_round(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %sum = phi i32 [ 0, %start ], [ %grown, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %grown = add i32 %sum, %value
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  store i32 %sum, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: @a_running_sum(
; CHECK: [[MASKED:%.*]] = and i64 %next, %
; CHECK-NEXT: %stays = icmp ult i64 [[MASKED]], %n
define void @a_running_sum(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %sum = phi i32 [ 0, %start ], [ %grown, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %grown = add i32 %sum, %value
  store i32 %grown, ptr addrspace(1) %at
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: @a_product(
; CHECK: [[MASKED:%.*]] = and i64 %next, %
; CHECK-NEXT: %stays = icmp ult i64 [[MASKED]], %n
define void @a_product(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %sum = phi i32 [ 0, %start ], [ %grown, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %grown = mul i32 %sum, %value
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  store i32 %grown, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: @a_branch(
; CHECK: [[MASKED:%.*]] = and i64 %next, %
; CHECK-NEXT: %stays = icmp ult i64 [[MASKED]], %n
define void @a_branch(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %latch ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %latch, label %clear
clear:
  store i32 0, ptr addrspace(1) %at
  br label %latch
latch:
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: @a_barrier(
; CHECK: %stays = icmp ult i64 %next, %n
define void @a_barrier(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %at = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %at
  call void @_Z7barrierj(i32 3)
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  store i32 %value, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: @two_tests_in_one(
; CHECK: [[FIRST:%.*]] = and i64 %k, %
; CHECK-NEXT: %is_short = icmp ugt i64 %n, [[FIRST]]
; CHECK: [[SECOND:%.*]] = and i64 %k, %
; CHECK-NEXT: %is_small = icmp ult i64 [[SECOND]], 40
define i64 @two_tests_in_one(i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %next = add i64 %k, 1
  %is_short = icmp ugt i64 %n, %k
  %is_small = icmp ult i64 %k, 40
  %stays = and i1 %is_short, %is_small
  br i1 %stays, label %round, label %end
end:
  ret i64 %k
}

declare void @_Z7barrierj(i32)
