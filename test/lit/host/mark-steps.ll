; RUN: split-file %s %t
; DEFINE: %{mark} = spoke-opt -p host-mark-steps
; DEFINE: %{both} = spoke-opt -p host-prepare -p host-mark-steps
; DEFINE: %{check} = FileCheck %s --implicit-check-not='call void @__spoke_keep_step'
; RUN: %{mark} %t/straight.ll | %{check} --check-prefix=STRAIGHT
; RUN: %{mark} %t/apart.ll | %{check} --check-prefix=APART
; RUN: %{mark} %t/branch.ll | %{check} --check-prefix=BRANCH
; RUN: %{mark} %t/loop.ll | %{check} --check-prefix=LOOP
; RUN: %{mark} %t/copies.ll | %{check} --check-prefix=COPIES
; RUN: %{mark} %t/call.ll | %{check} --check-prefix=CALL
; RUN: %{mark} --set debug-info=true --set optimization-level=0 %t/call.ll \
; RUN:   | %{check} --check-prefix=DEBUG

; A kernel runs in step if it asks about sub-groups, or has volatile local memory.
; RUN: %{both} %t/plain.ll | %{check} --check-prefix=ALONE
; RUN: sed 's/own_id/__spoke_lane_id/' %t/plain.ll \
; RUN:   | %{both} | %{check} --check-prefix=IN-STEP
; RUN: sed 's/store/store volatile/' %t/plain.ll | %{both} | %{check} --check-prefix=IN-STEP
; RUN: sed 's/store/store volatile/; s/call ptr @__spoke_local_memory()/load ptr, ptr %arguments/' \
; RUN:   %t/plain.ll | %{both} | %{check} --check-prefix=ALONE
; RUN: sed 's/store/store volatile/' %t/plain.ll \
; RUN:   | %{both} --kind=range | %{check} --check-prefix=ALONE
; RUN: %{both} %t/lock.ll | %{check} --check-prefix=ALONE
; ALONE: store
; ALONE-NEXT: %seen = load
; IN-STEP: store
; IN-STEP-NEXT: call void @__spoke_keep_step(i32 2)
; IN-STEP-NEXT: %seen = load

;--- straight.ll
; Two reads need no stop between them. An address that was read from memory may be of either space.
; STRAIGHT: store i32 1, ptr %local
; STRAIGHT-NEXT: call void @__spoke_keep_step(i32 2)
; STRAIGHT-NEXT: %x = load
; STRAIGHT-NEXT: %unknown = load
; STRAIGHT-NEXT: call void @__spoke_keep_step(i32 2)
; STRAIGHT-NEXT: store i32 2, ptr %unknown
; STRAIGHT-NEXT: call void @__spoke_keep_step(i32 2)
; STRAIGHT-NEXT: atomicrmw
; STRAIGHT-NEXT: call void @__spoke_keep_step(i32 2)
; STRAIGHT-NEXT: @llvm.memset
define void @kernel(ptr %arguments) "spoke-in-step" {
  %local = call ptr @__spoke_local_memory()
  %global = load ptr, ptr %arguments
  store i32 1, ptr %local
  %x = load i32, ptr %local
  %unknown = load ptr, ptr %local
  store i32 2, ptr %unknown
  %y = atomicrmw add ptr %global, i32 1 monotonic
  call void @llvm.memset.p0.i64(ptr %global, i8 0, i64 8, i1 false)
  ret void
}
declare ptr @__spoke_local_memory() memory(none)

;--- apart.ll
; Each pair is in different spaces, in memory that lanes do not share, or has a stop already.
; APART: %after_the_barrier = load
define void @kernel(ptr %arguments) "spoke-in-step" {
  %own = alloca i32
  %local = call ptr @__spoke_local_memory()
  %scratch = call ptr @__spoke_group_scratch(i64 4)
  %global = load ptr, ptr %arguments
  store i32 1, ptr %local
  %x = load i32, ptr %global
  store i32 2, ptr %own
  %y = load i32, ptr %own
  store i32 3, ptr %scratch
  %z = load i32, ptr %scratch
  %w = call i32 @__spoke_shuffle(i32 %x, i32 0)
  store i32 4, ptr %local
  call void @__spoke_work_group_barrier()
  br label %next
next:
  %after_the_barrier = load i32, ptr %local
  ret void
}
declare ptr @__spoke_local_memory() memory(none)
declare ptr @__spoke_group_scratch(i64) memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_work_group_barrier() convergent

;--- branch.ll
; The lanes that skip a stop need another. The work-group's barrier is one that all pass.
; BRANCH: some:
; BRANCH-NEXT: call void @__spoke_keep_step(i32 2)
; BRANCH-NEXT: %x = load
; BRANCH: all:
; BRANCH-NEXT: call void @__spoke_keep_step(i32 2)
; BRANCH-NEXT: %y = load
; BRANCH: %z = load
define void @kernel(ptr %arguments, i1 %wanted) "spoke-in-step" {
  %local = call ptr @__spoke_local_memory()
  store i32 1, ptr %local
  br i1 %wanted, label %some, label %all
some:
  %x = load i32, ptr %local
  br label %all
all:
  %y = load i32, ptr %local
  call void @__spoke_work_group_barrier()
  br i1 %wanted, label %some_again, label %done
some_again:
  br label %done
done:
  %z = load i32, ptr %local
  ret void
}
declare ptr @__spoke_local_memory() memory(none)
declare void @__spoke_work_group_barrier() convergent

;--- loop.ll
; The first read follows the store of the round before. A lane that has left the loop must wait for
; the stores of those that have not.
; LOOP: loop:
; LOOP-NEXT: call void @__spoke_keep_step(i32 2)
; LOOP-NEXT: %x = load
; LOOP-NEXT: call void @__spoke_keep_step(i32 2)
; LOOP-NEXT: store
; LOOP-NEXT: call void @__spoke_keep_step(i32 2)
; LOOP-NEXT: %again = load
; LOOP: done:
; LOOP-NEXT: call void @__spoke_keep_step(i32 2)
; LOOP-NEXT: %y = load
define void @kernel(ptr %arguments) "spoke-in-step" {
  %local = call ptr @__spoke_local_memory()
  br label %loop
loop:
  %x = load i32, ptr %local
  store i32 1, ptr %local
  %again = load i1, ptr %local
  br i1 %again, label %loop, label %done
done:
  %y = load i32, ptr %local
  ret void
}
declare ptr @__spoke_local_memory() memory(none)

;--- copies.ll
; All lanes read a structure before any writes one, unless it is large or goes to another space.
; COPIES: [[HELD:%.*]] = alloca [256 x i8], align 8
; COPIES-NOT: alloca
; COPIES: @llvm.memcpy.p0.p0.i64(ptr align 8 [[HELD]], ptr align 8 %from, i64 256,
; COPIES-NEXT: call void @__spoke_keep_step(i32 2)
; COPIES-NEXT: @llvm.memcpy.p0.p0.i64(ptr %local, ptr align 8 [[HELD]], i64 256,
; COPIES: @llvm.memcpy.p0.p0.i64(ptr %local, ptr %from, i64 257,
; COPIES: @llvm.memcpy.p0.p0.i64(ptr %global, ptr %from, i64 8,
define void @kernel(ptr %arguments) "spoke-in-step" {
  %local = call ptr @__spoke_local_memory()
  %global = load ptr, ptr %arguments
  %from = getelementptr i8, ptr %local, i64 512
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr align 8 %from, i64 256, i1 false)
  call void @__spoke_work_group_barrier()
  call void @llvm.memcpy.p0.p0.i64(ptr %local, ptr %from, i64 257, i1 false)
  call void @__spoke_work_group_barrier()
  call void @llvm.memcpy.p0.p0.i64(ptr %global, ptr %from, i64 8, i1 false)
  ret void
}
declare ptr @__spoke_local_memory() memory(none)
declare void @__spoke_work_group_barrier() convergent

;--- call.ll
; A call is one access. What is apart only for the debugger's sake gets its own stops.
; CALL: call void @swaps(
; CALL-NEXT: call void @computes()
; CALL-NEXT: call void @__spoke_keep_step(i32 2)
; CALL-NEXT: %seen = load

; DEBUG: load i32, ptr %local
; DEBUG-NEXT: call void @__spoke_keep_step(i32 2)
; DEBUG-NEXT: store i32 1, ptr %local
; DEBUG-NEXT: call void @__spoke_keep_step(i32 2)
; DEBUG-NEXT: %seen = load
define void @kernel(ptr %arguments) "spoke-in-step" {
  %local = call ptr @__spoke_local_memory()
  call void @swaps(ptr %local)
  call void @computes()
  %seen = load i32, ptr %local
  ret void
}
define internal void @swaps(ptr %at) noinline {
  %old = load i32, ptr %at
  store i32 1, ptr %at
  ret void
}
define internal void @computes() noinline memory(none) {
  ret void
}
declare ptr @__spoke_local_memory() memory(none)

;--- plain.ll
define void @kernel(ptr %arguments) {
  %id = call i32 @own_id()
  %slots = call ptr @__spoke_local_memory()
  store i32 %id, ptr %slots
  %seen = load i32, ptr %slots
  ret void
}
declare i32 @own_id() memory(none)
declare ptr @__spoke_local_memory() memory(none)

;--- lock.ll
; A lane that stopped would hold the lock, and the next could not stop within the call.
define void @kernel(ptr %arguments) {
  %id = call i32 @__spoke_lane_id()
  %slots = call ptr @__spoke_local_memory()
  call void @lock(ptr %slots)
  store i32 %id, ptr %slots
  %seen = load i32, ptr %slots
  ret void
}
define internal void @lock(ptr %at) noinline {
  br label %tries
tries:
  %old = atomicrmw xchg ptr %at, i32 1 acquire
  %is_taken = icmp ne i32 %old, 0
  br i1 %is_taken, label %tries, label %done
done:
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare ptr @__spoke_local_memory() memory(none)
