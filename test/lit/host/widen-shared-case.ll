; RUN: spoke-opt -p host-widen %s | FileCheck %s
; Two ways lead to `low`, whose free instruction must reach the phi on both.
; CHECK: store volatile
; CHECK-NEXT: br label
; CHECK: trunc i64 {{.*}} to i16
; CHECK: @llvm.masked.store.v8i16
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @case_that_falls_through(ptr %a) "spoke-lanes"="8" {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i16, ptr %a, i64 %i
  %choice = load i32, ptr %a
  switch i32 %choice, label %other [ i32 0, label %first
                                     i32 1, label %low
                                     i32 2, label %low ]
first:
  store volatile i32 1, ptr %a
  br label %low
low:
  %own = trunc i64 %i to i16
  br label %done
other:
  %loaded = load i16, ptr %p
  br label %done
done:
  %value = phi i16 [ %own, %low ], [ %loaded, %other ]
  store i16 %value, ptr %p
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
