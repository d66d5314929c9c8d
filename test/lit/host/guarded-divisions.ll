; RUN: spoke-opt --cpu=haswell -p 'default<O2>' %s | FileCheck %s
; RUN: sed 's/urem i64 %%group, %%size/urem i64 %%group, 7/' %s \
; RUN:   | spoke-opt --cpu=haswell -p 'default<O2>' | FileCheck %s --check-prefix=SAFE
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The vectoriser would divide for the first lane alone, though the loop asks for four.
; CHECK-NOT: <4 x
; SAFE: <4 x i32>
define void @look_up(ptr noalias %out, ptr noalias %flags, ptr noalias %table, i64 %group, i64 %size) {
entry:
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %latch ]
  %flag_at = getelementptr inbounds i32, ptr %flags, i64 %k
  %flag = load i32, ptr %flag_at
  %is_set = icmp ne i32 %flag, 0
  br i1 %is_set, label %then, label %latch
then:
  %index = urem i64 %group, %size
  %from = getelementptr inbounds i32, ptr %table, i64 %index
  %value = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %out, i64 %k
  store i32 %value, ptr %to
  br label %latch
latch:
  %next = add nuw i64 %k, 1
  %more = icmp ult i64 %next, 1000
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.vectorize.enable", i1 true}, !{!"llvm.loop.vectorize.width", i32 4}}
