; RUN: split-file %s %t
; RUN: spoke-opt -p host-widen %t/flow.ll | FileCheck %s --check-prefix=ERASED
; RUN: spoke-opt -p host-widen %t/gather.ll | FileCheck %s --check-prefix=ERASED
; RUN: spoke-opt -p host-widen %t/ragged.ll | FileCheck %s --check-prefix=ERASED

; Where lanes take turns through one range, they are all on, and write their members at once.
; RUN: sed 's/add i64 %%k, 1/add i64 %%k, 64/' %t/ragged.ll | spoke-opt -p host-widen \
; RUN:   | FileCheck %s --check-prefix=FULL
; FULL: store <16 x i32>

; An item alone sums a row of integers in vectors, but real numbers only one after another.
; RUN: spoke-opt -p host-widen %t/row.ll | FileCheck %s --check-prefix=ERASED
; RUN: sed 's/add i32/fadd float/; s/load i32/load float/; s/phi i32 . 0/phi float [ 0.0/; s/store i32/store float/' %t/row.ll \
; RUN:   | spoke-opt -p host-widen | FileCheck %s --check-prefix=REAL
; REAL: fadd <8 x float>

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
  br label %loop
loop:
  %k = phi i64 [ 1, %entry ], [ %next, %loop ]
  %j = mul i64 %i, %k
  %p = getelementptr i64, ptr %a, i64 %j
  %column = load i64, ptr %p
  %q = getelementptr float, ptr %a, i64 %column
  store float 1.0, ptr %q
  ;barrier call void @__spoke_work_group_barrier()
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

;--- row.ll
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @row(ptr %a) "spoke-lanes"="8" {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %own = getelementptr [4096 x i32], ptr %a, i64 %i
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %p = getelementptr i32, ptr %own, i64 %k
  %value = load i32, ptr %p
  %total = add i32 %sum, %value
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, 4096
  br i1 %again, label %loop, label %done
done:
  store i32 %total, ptr %own
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)

;--- ragged.ll
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @ragged(ptr %a) "spoke-lanes"="8" {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %first = mul i64 %i, %i
  %p = getelementptr [2 x i32], ptr %a, i64 %i
  %q = getelementptr i32, ptr %p, i64 1
  br label %loop
loop:
  %k = phi i64 [ %first, %entry ], [ %next, %loop ]
  store i32 1, ptr %p
  store i32 2, ptr %q
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, 100
  br i1 %again, label %loop, label %done
done:
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
