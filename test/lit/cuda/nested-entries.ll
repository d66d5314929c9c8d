; RUN: spoke-opt -p cuda-loop-entries %s | opt -S -passes='default<O2>' | FileCheck %s

; `again` leads to two entries of its own loop. Each way must keep its value of the counter.
; CHECK-LABEL: @always_skipping(
; CHECK: ret i32 3
define i32 @always_skipping() {
  %count = call i32 @rounds(i1 true, i1 true)
  ret i32 %count
}

define internal i32 @rounds(i1 %from_the_top, i1 %skips) alwaysinline {
start:
  br i1 %from_the_top, label %again, label %aside
again:
  %before = phi i32 [ 0, %start ], [ %count, %outer_end ]
  %next = add i32 %before, 1
  br i1 %skips, label %middle, label %top
aside:
  br i1 %skips, label %middle, label %top
top:
  %so_far = phi i32 [ 1, %aside ], [ %count, %middle ], [ %next, %again ]
  br label %middle
middle:
  %count = phi i32 [ %so_far, %top ], [ 1, %aside ], [ %next, %again ]
  br i1 %skips, label %outer_end, label %top
outer_end:
  %stays = icmp ult i32 %count, 3
  br i1 %stays, label %again, label %end
end:
  ret i32 %count
}
