; DEFINE: %{passes} = -p host-split-at-barriers -p host-variants
; RUN: spoke-opt --set optimization-level=2 %{passes} %s | FileCheck %s
; RUN: spoke-opt --set optimization-level=0 %{passes} %s | FileCheck %s --check-prefix=SHARED
; RUN: sed '/call void @__spoke_work_group_barrier/d' %s \
; RUN:   | spoke-opt --set optimization-level=2 %{passes} | FileCheck %s --check-prefix=NONE
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The plan has the frame's size, and says that there are barriers.
; CHECK: constant [12 x i64] [i64 1, i64 1, i64 16, i64 12, i64 1, i64 0, i64 0,
; CHECK-SAME: {{^}} i64 0, i64 1, i64 0, i64 0, i64 0]
; CHECK: { ptr @k_avx2_x1, i32 1, i32 1, i64 0, i64 12 }

; Each region has a loop of its own, around only its own code.
; CHECK: define internal i32 @spoke.rounds(
; CHECK-NEXT: switch i32 %2, label
; CHECK-NEXT: i32 4, label
; CHECK-NEXT: ]
; CHECK: call i32 @__spoke_run_round(ptr %0, ptr %1, i32 0, ptr [[FIRST:@.*]])
; CHECK: call i32 @__spoke_run_round(ptr %0, ptr %1, i32 4, ptr [[SECOND:@.*]])
; CHECK: define internal void [[FIRST]](
; CHECK-NOT: @after
; CHECK: call i32 @before()
; CHECK: call void @__spoke_host_suspend(ptr %1, i32 4)
; CHECK-NOT: @after
; CHECK: define internal void [[SECOND]](
; CHECK-NOT: @before
; CHECK: call void @after(

; The variant that few launches use has one loop for all regions, as has code that is not optimised.
; CHECK: define internal i32 @k_baseline_x1(
; CHECK: define internal i32 @spoke.rounds
; CHECK-NEXT: call i32 @__spoke_run_round(ptr %0, ptr %1, i32 %2,

; SHARED: define internal i32 @spoke.rounds(
; SHARED-NEXT: call i32 @__spoke_run_round(ptr %0, ptr %1, i32 %2, ptr [[BODY:@.*]])
; SHARED: define internal void [[BODY]](
; SHARED-NEXT: switch i32 %2,
; SHARED: call i32 @before()
; SHARED: call void @after(

; NONE: constant [12 x i64] [i64 1, i64 1, i64 16, i64 0, i64 0, i64 0, i64 0,
; NONE-SAME: {{^}} i64 0, i64 0, i64 0, i64 0, i64 0]
; NONE: define internal i32 @spoke.rounds(
; NONE-NEXT: call i32 @__spoke_run_round(ptr %0, ptr %1, i32 0,
define void @k(ptr %arguments) {
  %x = call i32 @before()
  call void @__spoke_work_group_barrier()
  call void @after(i32 %x)
  ret void
}
declare i32 @before()
declare void @after(i32)
declare void @__spoke_work_group_barrier() convergent
