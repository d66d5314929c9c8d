; RUN: spoke-opt -p host-widen %s | FileCheck %s --implicit-check-not=define
; A lane that has left a loop stands still until the last one has. A form in which the others may
; wait for it is erased, and only those with a CHECK line remain.
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The optimiser moves the release out of a loop that had it inside.
define void @try_lock_loop_in_range_kernel(ptr %lock) #0 {
entry:
  br label %try
try:
  %old = atomicrmw xchg ptr %lock, i32 1 acquire
  %won = icmp eq i32 %old, 0
  br i1 %won, label %inside, label %try
inside:
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

define void @swap_from_a_constant(ptr %lock) #0 {
entry:
  br label %try
try:
  %swap = cmpxchg ptr %lock, i32 0, i32 1 acquire monotonic
  %won = extractvalue { i32, i1 } %swap, 1
  br i1 %won, label %inside, label %try
inside:
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

define void @swap_from_a_value_read_earlier(ptr %lock) #0 {
entry:
  %free = load i32, ptr %lock
  br label %try
try:
  %swap = cmpxchg ptr %lock, i32 %free, i32 1 acquire monotonic
  %won = extractvalue { i32, i1 } %swap, 1
  br i1 %won, label %inside, label %try
inside:
  store atomic i32 %free, ptr %lock release, align 4
  ret void
}

; The swap expects what was read, but some rounds do not reach it.
define void @wait_and_then_swap(ptr %lock) #0 {
entry:
  br label %wait
wait:
  %seen = load atomic i32, ptr %lock monotonic, align 4
  %is_held = trunc i32 %seen to i1
  br i1 %is_held, label %wait, label %try
try:
  %held = or i32 %seen, 1
  %swap = cmpxchg ptr %lock, i32 %seen, i32 %held acquire monotonic
  %won = extractvalue { i32, i1 } %swap, 1
  br i1 %won, label %inside, label %wait
inside:
  store atomic i32 %seen, ptr %lock release, align 4
  ret void
}

define void @volatile_turn(ptr %turn) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  br label %wait
wait:
  %now = load volatile i64, ptr %turn
  %is_mine = icmp eq i64 %now, %i
  br i1 %is_mine, label %inside, label %wait
inside:
  %next = add i64 %i, 1
  store volatile i64 %next, ptr %turn
  ret void
}

; The read decides only by the way that it leads.
define void @flag_set_on_a_branch(ptr %lock) #0 {
entry:
  br label %try
try:
  %old = atomicrmw xchg ptr %lock, i32 1 acquire
  %won = icmp eq i32 %old, 0
  br i1 %won, label %note, label %latch
note:
  br label %latch
latch:
  %done = phi i1 [ false, %try ], [ true, %note ]
  br i1 %done, label %inside, label %try
inside:
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

; CHECK: define internal i1 @try_lock(
define internal i1 @try_lock(ptr %lock) noinline {
  %old = atomicrmw xchg ptr %lock, i32 1 acquire
  %won = icmp eq i32 %old, 0
  ret i1 %won
}
define void @try_in_a_function(ptr %lock) #0 {
entry:
  br label %try
try:
  %won = call i1 @try_lock(ptr %lock)
  br i1 %won, label %inside, label %try
inside:
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

; What it expects is not all that it found.
define void @lock_bit(ptr %word) #0 {
entry:
  br label %try
try:
  %expected = phi i32 [ 0, %entry ], [ %free, %again ]
  %held = or i32 %expected, 1
  %swap = cmpxchg ptr %word, i32 %expected, i32 %held acquire monotonic
  %won = extractvalue { i32, i1 } %swap, 1
  br i1 %won, label %done, label %again
again:
  %found = extractvalue { i32, i1 } %swap, 0
  %free = and i32 %found, -2
  br label %try
done:
  store atomic i32 %expected, ptr %word release, align 4
  ret void
}

define void @swap_from_a_value_read_elsewhere(ptr %lock) #0 {
entry:
  %elsewhere = getelementptr i32, ptr %lock, i64 1
  br label %try
try:
  %free = load i32, ptr %elsewhere
  %swap = cmpxchg ptr %lock, i32 %free, i32 1 acquire monotonic
  %won = extractvalue { i32, i1 } %swap, 1
  br i1 %won, label %inside, label %try
inside:
  store atomic i32 %free, ptr %lock release, align 4
  ret void
}

; CHECK: define internal void @acquire(
define internal void @acquire(ptr %lock) noinline {
entry:
  br label %try
try:
  %won = call i1 @try_lock(ptr %lock)
  br i1 %won, label %done, label %try
done:
  ret void
}
define void @loop_in_a_function(ptr %lock) #0 {
  call void @acquire(ptr %lock)
  store atomic i32 0, ptr %lock release, align 4
  ret void
}

; The vote keeps all lanes in the loop until each has had its turn.
; CHECK: define void @lock_with_sub_group_vote(
; CHECK-DAG: atomicrmw xchg
; CHECK-DAG: store atomic i32 0
define void @lock_with_sub_group_vote(ptr %lock) #0 {
entry:
  br label %loop
loop:
  %waits = phi i1 [ true, %entry ], [ %still, %latch ]
  br i1 %waits, label %try, label %latch
try:
  %old = atomicrmw xchg ptr %lock, i32 1 acquire
  %won = icmp eq i32 %old, 0
  br i1 %won, label %inside, label %latch
inside:
  store atomic i32 0, ptr %lock release, align 4
  br label %latch
latch:
  %still = phi i1 [ false, %loop ], [ true, %try ], [ false, %inside ]
  %votes = call i64 @__spoke_ballot(i1 %still)
  %again = icmp ne i64 %votes, 0
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Some lane wins each round.
; CHECK: define void @retry_with_the_value_found(
; CHECK: phi <8 x i32>
; CHECK-NEXT: phi i8
; CHECK: cmpxchg
define void @retry_with_the_value_found(ptr %word) #0 {
entry:
  %first = load atomic i32, ptr %word monotonic, align 4
  br label %try
try:
  %expected = phi i32 [ %first, %entry ], [ %found, %again ]
  %wanted = mul i32 %expected, 3
  %swap = cmpxchg ptr %word, i32 %expected, i32 %wanted monotonic monotonic
  %won = extractvalue { i32, i1 } %swap, 1
  br i1 %won, label %done, label %again
again:
  %found = extractvalue { i32, i1 } %swap, 0
  br label %try
done:
  ret void
}

; CHECK: define void @barrier_in_each_round(
define void @barrier_in_each_round(ptr %count) #0 {
entry:
  br label %round
round:
  %old = atomicrmw add ptr %count, i32 1 monotonic
  call void @__spoke_work_group_barrier()
  %again = icmp ult i32 %old, 64
  br i1 %again, label %round, label %done
done:
  ret void
}
declare void @__spoke_work_group_barrier() convergent

; CHECK: define void @all_lanes_wait_alike(
define void @all_lanes_wait_alike(ptr %flag) #0 {
entry:
  br label %wait
wait:
  %seen = load atomic i32, ptr %flag acquire, align 4
  %is_set = icmp ne i32 %seen, 0
  br i1 %is_set, label %done, label %wait
done:
  ret void
}

; CHECK: define void @atomic_does_not_end_the_loop(
define void @atomic_does_not_end_the_loop(ptr %count) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %old = atomicrmw add ptr %count, i32 1 monotonic
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, %i
  br i1 %again, label %loop, label %done
done:
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
declare i64 @__spoke_ballot(i1) convergent
attributes #0 = { "spoke-lanes"="8" }
