; RUN: spoke-opt -p cuda-loop-entries %s | FileCheck %s

; CHECK-LABEL: @two_entries(
; CHECK: irr.guard:
define void @two_entries(i1 %skips, ptr %to, i32 %rounds) {
entry:
  br i1 %skips, label %middle, label %top
top:
  %at_top = phi i32 [ 0, %entry ], [ %next, %middle ]
  store i32 %at_top, ptr %to
  br label %middle
middle:
  %round = phi i32 [ 0, %entry ], [ %at_top, %top ]
  %next = add i32 %round, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %top, label %end
end:
  ret void
}

; CHECK-LABEL: @inside_another_loop(
; CHECK-NOT: switch
; CHECK: irr.guard:
define void @inside_another_loop(ptr %from) {
entry:
  br label %outer
outer:
  %way = load volatile i32, ptr %from
  switch i32 %way, label %end [ i32 1, label %top
                                i32 2, label %middle ]
top:
  store volatile i32 1, ptr %from
  br label %middle
middle:
  %again = load volatile i1, ptr %from
  br i1 %again, label %top, label %outer
end:
  ret void
}

; A function with plain loops keeps its switch, which may become a table.
; CHECK-LABEL: @one_entry(
; CHECK: switch
; CHECK-NOT: irr.guard
define void @one_entry(ptr %from) {
entry:
  br label %top
top:
  %way = load volatile i32, ptr %from
  switch i32 %way, label %end [ i32 1, label %top
                                i32 5, label %top ]
end:
  ret void
}
