; RUN: spoke-opt -p unroll-deferred %s | FileCheck %s --implicit-check-not=spoke.unroll

; CHECK-LABEL: @granted(
; CHECK-NOT: {{alloca|br}}
; CHECK: store i64 2, ptr %out
; CHECK-NEXT: ret void
define void @granted(ptr %out) {
entry:
  %array = alloca [4 x i64]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i64, ptr %array, i64 %i
  store i64 %i, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %third = getelementptr i64, ptr %array, i64 2
  %value = load i64, ptr %third
  store i64 %value, ptr %out
  ret void
}

; The wish is handed on to LLVM's later unroller, with the loop's other properties.
; CHECK-LABEL: @unknown_length(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[LOOP:![0-9]+]]
define void @unknown_length(ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i64 %i, ptr %out
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

; CHECK-LABEL: @no_wish(
; CHECK: br i1 %more, label %loop, label %done
define void @no_wish(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i64 %i, ptr %out
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

; CHECK: [[LOOP]] = distinct !{[[LOOP]], [[PROGRESS:![0-9]+]], [[COUNT:![0-9]+]]}
; CHECK: [[PROGRESS]] = !{!"llvm.loop.mustprogress"}
; CHECK: [[COUNT]] = !{!"llvm.loop.unroll.count", i32 4}
!0 = distinct !{!0, !{!"spoke.unroll.full"}}
!1 = distinct !{!1, !{!"llvm.loop.mustprogress"}, !{!"spoke.unroll.count", i32 4}}
!2 = distinct !{!2, !{!"llvm.loop.mustprogress"}}
