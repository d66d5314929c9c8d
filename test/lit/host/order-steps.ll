; The kinds of stop are 1 for a collective, 2 for an access and 3 for a poll.
; RUN: spoke-opt -p host-order-steps %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @__spoke_keep_step'

; Without a stop at a round's end, a lane that skips the body's would be a round ahead.
; CHECK-LABEL: define void @accesses(
; CHECK: some:
; CHECK-NEXT: call void @__spoke_keep_step(i32 2)
; CHECK: br i1 %again, label %[[BACK:.*]], label %done
; CHECK: {{^}}[[BACK]]:
; CHECK-NEXT: call void @__spoke_keep_step(i32 2)
; CHECK-NEXT: br label %loop
; CHECK: done:
define void @accesses(ptr %arguments, i1 %wanted, i1 %again) {
  br label %loop
loop:
  br i1 %wanted, label %some, label %all
some:
  call void @__spoke_keep_step(i32 2)
  br label %all
all:
  br i1 %again, label %loop, label %done
done:
  ret void
}

; An outer loop stops for what its inner ones do, and a collective outranks an access.
; CHECK-LABEL: define void @collectives(
; CHECK: outer:
; CHECK-NEXT: call void @__spoke_keep_step(i32 2)
; CHECK: call void @__spoke_keep_step(i32 1)
; CHECK-NEXT: br label %inner
; CHECK: call void @__spoke_keep_step(i32 1)
; CHECK-NEXT: br label %outer
define void @collectives(ptr %arguments, i1 %again) {
  br label %outer
outer:
  call void @__spoke_keep_step(i32 2)
  br label %inner
inner:
  %x = call i32 @__spoke_shuffle(i32 1, i32 0)
  br i1 %again, label %inner, label %end
end:
  br i1 %again, label %outer, label %done
done:
  ret void
}

; The lane that has the lock may stand at the later stop.
; CHECK-LABEL: define void @lock(
; CHECK: atomicrmw xchg
; CHECK: call void @__spoke_keep_step(i32 3)
; CHECK-NEXT: br label %tries
; CHECK: done:
; CHECK-NEXT: call void @__spoke_keep_step(i32 2)
define void @lock(ptr %arguments) {
  %at = load ptr, ptr %arguments
  br label %tries
tries:
  %old = atomicrmw xchg ptr %at, i32 1 acquire
  %is_taken = icmp ne i32 %old, 0
  br i1 %is_taken, label %tries, label %done
done:
  call void @__spoke_keep_step(i32 2)
  store atomic i32 0, ptr %at release, align 4
  ret void
}

; CHECK-LABEL: define void @volatile_flag(
; CHECK: call void @__spoke_keep_step(i32 3)
; CHECK-NEXT: br label %waits
define void @volatile_flag(ptr %arguments) {
  %at = load ptr, ptr %arguments
  br label %waits
waits:
  %is_set = load volatile i1, ptr %at
  br i1 %is_set, label %done, label %waits
done:
  call void @__spoke_sub_group_barrier()
  ret void
}

; No other lane can change a debugger's variable.
; CHECK-LABEL: define void @volatile_variable(
define void @volatile_variable(ptr %arguments) {
  %own = alloca i1
  br label %loop
loop:
  %again = load volatile i1, ptr %own
  br i1 %again, label %loop, label %done
done:
  call void @__spoke_sub_group_barrier()
  ret void
}

; All lanes have met at a barrier of the work-group anyway.
; CHECK-LABEL: define void @no_stop_in_the_loop(
; CHECK: br i1 %again, label %loop, label %done
define void @no_stop_in_the_loop(ptr %arguments, i1 %again) {
  br label %loop
loop:
  call void @__spoke_work_group_barrier()
  br i1 %again, label %loop, label %done
done:
  call void @__spoke_sub_group_barrier()
  ret void
}

; Lanes that never stop for each other never hold a lock while another runs.
; CHECK-LABEL: define void @lock_without_stops(
; CHECK: br i1 %is_taken, label %tries, label %done
define void @lock_without_stops(ptr %arguments) {
  %at = load ptr, ptr %arguments
  br label %tries
tries:
  %old = atomicrmw xchg ptr %at, i32 1 acquire
  %is_taken = icmp ne i32 %old, 0
  br i1 %is_taken, label %tries, label %done
done:
  ret void
}

; CHECK-LABEL: define void @packs(
; CHECK: br i1 %again, label %loop, label %done
define void @packs(ptr %arguments, i1 %again) "spoke-lanes"="16" {
  br label %loop
loop:
  call void @__spoke_sub_group_barrier()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Stops are numbered by their place, so what follows a loop must stand behind all of it, whichever
; way the branch that leaves it is written.
; CHECK-LABEL: define void @order(
; CHECK: loop:
; CHECK: body:
; CHECK: call void @__spoke_keep_step(i32 1)
; CHECK-NEXT: br label %loop
; CHECK: after:
; CHECK: last:
define void @order(ptr %arguments, i1 %leaves) {
  br label %loop
last:
  ret void
after:
  call void @__spoke_sub_group_barrier()
  br label %last
body:
  call void @__spoke_sub_group_barrier()
  br label %loop
loop:
  br i1 %leaves, label %after, label %body
}

; A cycle with two entries becomes a loop.
; CHECK-LABEL: define void @irreducible(
; CHECK: call void @__spoke_keep_step(i32 1)
; CHECK: done:
define void @irreducible(ptr %arguments, i1 %which, i1 %again) {
  br i1 %which, label %one, label %other
one:
  call void @__spoke_sub_group_barrier()
  br label %other
other:
  br i1 %again, label %one, label %done
done:
  ret void
}

declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_keep_step(i32) convergent
declare void @__spoke_sub_group_barrier() convergent
declare void @__spoke_work_group_barrier() convergent
