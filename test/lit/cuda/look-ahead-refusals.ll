; The loops that are left as they are, so that each is still entered from its own block.
; RUN: spoke-opt -p cuda-look-ahead %s | FileCheck %s --implicit-check-not=freeze

; CHECK-LABEL: @loads_nothing(
; CHECK: phi i64 [ 0, %entry ]
define void @loads_nothing(ptr %arguments, i64 %n, i64 %step) {
entry:
  %data = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i64 %i, ptr %data
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @calls_a_special_function(
; CHECK: phi i64 [ 0, %entry ]
define void @calls_a_special_function(ptr %arguments, i64 %n, i64 %step) {
entry:
  %data = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %data, i64 %i
  %value = load float, ptr %from
  %power = call float @llvm.nvvm.ex2.approx.f32(float %value)
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @loads_private_memory(
; CHECK: phi i64 [ 0, %entry ]
define void @loads_private_memory(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = alloca [64 x float]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @loads_arguments(
; CHECK: phi i64 [ 0, %entry ]
define void @loads_arguments(ptr %arguments, i64 %n, i64 %step) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %arguments, i64 %i
  %value = load float, ptr %from
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @loads_local_memory(
; CHECK: phi i64 [ 0, %entry ]
define void @loads_local_memory(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr addrspace(3), ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr addrspace(3) %in, i64 %i
  %value = load float, ptr addrspace(3) %from
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fixed_length(
; CHECK: phi i64 [ 0, %entry ]
define void @fixed_length(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @user_decides(
; CHECK: phi i64 [ 0, %entry ]
define void @user_decides(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @ends_on_what_it_loads(
; CHECK: phi i64 [ 0, %entry ]
define void @ends_on_what_it_loads(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %next = add i64 %i, %step
  %more = fcmp one float %value, 0.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @step_may_divide_by_zero(
; CHECK: phi i64 [ 0, %entry ]
define void @step_may_divide_by_zero(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %next = udiv i64 %n, %i
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @waits(
; CHECK: phi i64 [ 0, %entry ]
define void @waits(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  call void @reads_no_memory() convergent
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @calls(
; CHECK: phi i64 [ 0, %entry ]
define void @calls(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  call void @unknown()
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @swaps(
; CHECK: phi i64 [ 0, %entry ]
define void @swaps(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %pair = cmpxchg ptr %in, i32 0, i32 1 monotonic monotonic
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @exit_is_not_always_passed(
; CHECK: phi i64 [ 0, %entry ]
define void @exit_is_not_always_passed(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %is_odd = trunc i64 %i to i1
  br i1 %is_odd, label %odd, label %latch
odd:
  %is_far = icmp ugt i64 %i, 1000
  br i1 %is_far, label %done, label %latch
latch:
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @exit_is_a_switch(
; CHECK: phi i64 [ 0, %entry ]
define void @exit_is_a_switch(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  switch i64 %i, label %latch [ i64 77, label %done ]
latch:
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @counter_depends_on_a_branch(
; CHECK: phi i64 [ 0, %entry ]
define void @counter_depends_on_a_branch(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %is_zero = fcmp oeq float %value, 0.0
  br i1 %is_zero, label %skip, label %latch
skip:
  br label %latch
latch:
  %jump = phi i64 [ 1, %loop ], [ %step, %skip ]
  %next = add i64 %i, %jump
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @latch_is_no_exit(
; CHECK: phi i64 [ 0, %entry ]
define void @latch_is_no_exit(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %body, label %done
body:
  %value = load float, ptr %in
  %next = add i64 %i, %step
  br label %loop
done:
  ret void
}

; CHECK-LABEL: @result_leaves_without_a_phi(
; CHECK: phi i64 [ 0, %entry ]
define void @result_leaves_without_a_phi(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store float %value, ptr %in
  ret void
}

declare void @reads_no_memory() memory(none) convergent
declare void @unknown()

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
