; RUN: spoke-opt -p host-split-at-barriers %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @__spoke_{{.*_barrier|keep_step}}'
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @no_barrier(
; CHECK-NEXT: %variable = alloca i32
; CHECK-NEXT: store i32 1, ptr %variable
; CHECK-NEXT: ret void
define void @no_barrier(ptr %arguments) {
  %variable = alloca i32
  store i32 1, ptr %variable
  ret void
}

; Stop n is 4 + 4n, plus its kind.
; CHECK-LABEL: define void @four_kinds(
; CHECK-NEXT: [[POINT:%.*]] = call i32 @__spoke_resume_point()
; CHECK-NEXT: switch i32 [[POINT]], label %entry [
; CHECK-NEXT: i32 4, label
; CHECK-NEXT: i32 9, label
; CHECK-NEXT: i32 14, label
; CHECK-NEXT: i32 19, label
; CHECK-NEXT: ]
; CHECK: call void @__spoke_suspend(i32 4)
; CHECK-NEXT: ret void
; CHECK: call void @__spoke_suspend(i32 9)
; CHECK-NEXT: ret void
; CHECK: call void @__spoke_suspend(i32 14)
; CHECK-NEXT: ret void
; CHECK: call void @__spoke_suspend(i32 19)
; CHECK-NEXT: ret void
define void @four_kinds(ptr %arguments) {
entry:
  call void @__spoke_work_group_barrier()
  call void @__spoke_sub_group_barrier()
  call void @__spoke_keep_step(i32 2)
  call void @__spoke_keep_step(i32 3)
  ret void
}

; Memory may change at the barrier, so what was read is saved, after the frame's header. What is not
; needed later is not.
; CHECK-LABEL: define void @saved(
; CHECK: %x = load i32, ptr @data
; CHECK-NEXT: @__spoke_frame()
; CHECK-NEXT: [[SLOT:%.*]] = getelementptr inbounds i8, ptr {{.*}}, i64 8
; CHECK-NEXT: store i32 %x, ptr [[SLOT]]
; CHECK-NEXT: %early = load i64, ptr @data
; CHECK-NEXT: store i64 %early, ptr @data
; CHECK-NEXT: @__spoke_suspend(i32 4)
; CHECK: [[SLOT:%.*]] = getelementptr inbounds i8, ptr {{.*}}, i64 8
; CHECK-NEXT: [[X:%.*]] = load i32, ptr [[SLOT]]
; CHECK: store i32 [[X]], ptr @data
define void @saved(ptr %arguments) {
  %x = load i32, ptr @data
  %early = load i64, ptr @data
  store i64 %early, ptr @data
  call void @__spoke_work_group_barrier()
  store i32 %x, ptr @data
  ret void
}

; CHECK-LABEL: define void @recomputed(
; CHECK-NOT: @__spoke_frame
; CHECK: @__spoke_suspend(i32 4)
; CHECK-NOT: @__spoke_frame
; CHECK-DAG: [[BASE:%[0-9]+]] = load ptr, ptr %arguments
; CHECK-DAG: [[I:%[0-9]+]] = call i64 @__spoke_global_id(i32 0)
; CHECK: [[P:%.*]] = getelementptr i32, ptr [[BASE]], i64 [[I]]
; CHECK: store i32 1, ptr [[P]]
define void @recomputed(ptr %arguments) {
  %base = load ptr, ptr %arguments
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %base, i64 %i
  call void @__spoke_work_group_barrier()
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @too_dear_to_recompute(
; CHECK: store i64 %third, ptr
; CHECK: store float %real, ptr
; CHECK: store i64 %step6, ptr
; CHECK: @__spoke_suspend(i32 4)
; CHECK-NOT: @__spoke_global_id
; CHECK: ret void
; CHECK-NOT: @__spoke_global_id
; CHECK: store i64 {{.*}}, ptr @data
define void @too_dear_to_recompute(ptr %arguments) {
  %i = call i64 @__spoke_global_id(i32 0)
  %third = udiv i64 %i, 3
  %converted = uitofp i64 %i to float
  %real = fmul float %converted, 3.0
  %step1 = add i64 %i, 1
  %step2 = xor i64 %step1, 2
  %step3 = add i64 %step2, 3
  %step4 = xor i64 %step3, 4
  %step5 = add i64 %step4, 5
  %step6 = xor i64 %step5, 6
  call void @__spoke_work_group_barrier()
  store i64 %third, ptr @data
  store float %real, ptr @data
  store i64 %step6, ptr @data
  ret void
}

; The counter is the same for the whole work-group, and is kept once.
; CHECK-LABEL: define void @barrier_in_a_loop(
; CHECK: %k = phi i32 [ 0, %entry ], [ %next,
; CHECK: @__spoke_keep_value(i32 0,
; CHECK-NEXT: @__spoke_suspend(i32 4)
; CHECK: [[KEPT:%.*]] = call i64 @__spoke_kept_value(i32 0)
; CHECK-NEXT: [[K:%.*]] = trunc i64 [[KEPT]] to i32
; CHECK: %next = add i32 [[K]], 1
define void @barrier_in_a_loop(ptr %arguments) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @__spoke_work_group_barrier()
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, 9
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: define void @saved_after_its_loop(
; CHECK-NOT: store
; CHECK: done:
; CHECK: store i32 %next.lcssa, ptr
define void @saved_after_its_loop(ptr %arguments) {
entry:
  %own_bound = load i32, ptr @data
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %own_bound
  br i1 %again, label %loop, label %done
done:
  call void @__spoke_work_group_barrier()
  store i32 %next, ptr @data
  ret void
}

; CHECK-LABEL: define void @barrier_on_one_way(
; CHECK: [[RELOADED:%.*]] = load i32, ptr %{{[0-9]+}}
; CHECK: [[X:%.*]] = phi i32 {{.*}}[[RELOADED]]
; CHECK-NEXT: store i32 [[X]], ptr @data
define void @barrier_on_one_way(ptr %arguments) {
entry:
  %x = load i32, ptr @data
  %waits = load i1, ptr %arguments
  br i1 %waits, label %wait, label %done
wait:
  call void @__spoke_work_group_barrier()
  br label %done
done:
  store i32 %x, ptr @data
  ret void
}

; Work-items that are packs of their own exchange through their frames. The second barrier keeps an
; offer until all have read it.
; CHECK-LABEL: define void @exchanges(
; CHECK: call void @__spoke_offer(i32 42)
; CHECK-NEXT: @__spoke_suspend(i32 5)
; CHECK: call i32 @__spoke_offered_by(i32 6)
; CHECK: @__spoke_suspend(i32 9)
; CHECK: call void @__spoke_offer(i32 1)
; CHECK-NEXT: @__spoke_suspend(i32 13)
; CHECK: call i64 @__spoke_offered_bits()
; CHECK: @__spoke_suspend(i32 17)
define void @exchanges(ptr %arguments) {
  %x = call i32 @__spoke_shuffle(i32 42, i32 6)
  store i32 %x, ptr @data
  %bits = call i64 @__spoke_ballot(i1 true)
  store i64 %bits, ptr @data
  ret void
}

@data = external global i64
declare i64 @__spoke_global_id(i32) memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent
declare i64 @__spoke_ballot(i1) convergent
declare void @__spoke_work_group_barrier() convergent
declare void @__spoke_sub_group_barrier() convergent
declare void @__spoke_keep_step(i32) convergent
