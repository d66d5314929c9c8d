; RUN: split-file %s %t
; RUN: spoke-opt -p host-widen %t/flow.ll | FileCheck %s --check-prefix=ERASED
; RUN: spoke-opt -p host-widen %t/gather.ll | FileCheck %s --check-prefix=ERASED

; Each of these makes packs worth their gathers.
; RUN: sed 's/;math//' %t/gather.ll | spoke-opt -p host-widen | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/;barrier//' %t/gather.ll | spoke-opt -p host-widen | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/br i1 .again, label .loop,/br/' %t/gather.ll | sed 's/, \[ .next, .loop \]//' \
; RUN:   | spoke-opt -p host-widen | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/mul i64/xor i64/' %t/gather.ll | sed 's/load i64, ptr .p/xor i64 %%j, 1/' \
; RUN:   | spoke-opt -p host-widen | FileCheck %s --check-prefix=KEPT

; ERASED-NOT: define
; ERASED: declare i64 @__spoke_global_id
; ERASED-NOT: define
; KEPT: define void @gathers(
; KEPT: @llvm.masked.scatter

;--- flow.ll
define void @never_ends(ptr %a) "spoke-lanes"="8" {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  br label %loop
loop:
  store i64 %i, ptr %a
  br label %loop
}
define void @never_returns(ptr %a) "spoke-lanes"="8" {
  %i = call i64 @__spoke_global_id(i32 0)
  store i64 %i, ptr %a
  unreachable
}
declare i64 @__spoke_global_id(i32) memory(none)

;--- gather.ll
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @gathers(ptr %a) "spoke-lanes"="8" {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  ;barrier call void @__spoke_work_group_barrier()
  br label %loop
loop:
  %k = phi i64 [ 1, %entry ], [ %next, %loop ]
  %j = mul i64 %i, %k
  %p = getelementptr i64, ptr %a, i64 %j
  %column = load i64, ptr %p
  %q = getelementptr float, ptr %a, i64 %column
  store float 1.0, ptr %q
  ;math %sine = call float @__spoke_sin_f32(float 1.0)
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, 100
  br i1 %again, label %loop, label %done
done:
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
declare float @__spoke_sin_f32(float) memory(none)
declare void @__spoke_work_group_barrier() convergent
