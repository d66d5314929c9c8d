; RUN: spoke-opt --lower cuda %s | FileCheck %s

; The library's shuffle may be given an unset value, so the branch that sets it stays.
; CHECK: @%p{{[0-9]+}} bra
; CHECK: atom.
; CHECK: shfl.sync
define void @kernel(ptr %arguments) {
entry:
  %data = load ptr, ptr %arguments
  %lane = call i32 @__spoke_lane_id()
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %draw, label %share
draw:
  %drawn = atomicrmw add ptr %data, i32 1 monotonic
  br label %share
share:
  %own = phi i32 [ undef, %entry ], [ %drawn, %draw ]
  %shared = call i32 @__spoke_shuffle(i32 %own, i32 0)
  store i32 %shared, ptr %data
  ret void
}
declare i32 @__spoke_lane_id()
declare i32 @__spoke_shuffle(i32, i32) convergent
