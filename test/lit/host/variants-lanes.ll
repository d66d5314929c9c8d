; Where lanes stop for their sub-group, each sub-group runs by itself up to the next barrier.
; DEFINE: %{passes} = -p host-split-at-barriers -p host-variants
; DEFINE: %{by_lanes} = FileCheck %s --implicit-check-not='@__spoke_run_{{round|groups}}'
; RUN: spoke-opt --set optimization-level=2 %{passes} %s | %{by_lanes}
; RUN: spoke-opt --set optimization-level=0 %{passes} %s | %{by_lanes} --check-prefix=SHARED
; RUN: sed '/^  call void @__spoke_keep_step/d' %s \
; RUN:   | spoke-opt --set optimization-level=0 %{passes} \
; RUN:   | FileCheck %s --check-prefix=GROUPS --implicit-check-not='@__spoke_run_{{lanes|sub}}'
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK: call i32 @__spoke_run_sub_groups({{.*}}, ptr @spoke.rounds,
; CHECK: define internal i32 @spoke.rounds(
; CHECK: call i32 @__spoke_run_lanes(ptr %0, ptr %1, i32 0, ptr [[FIRST:@.*]])
; CHECK: call i32 @__spoke_run_lanes(ptr %0, ptr %1, i32 4, ptr [[SECOND:@.*]])
; CHECK: call i32 @__spoke_run_lanes(ptr %0, ptr %1, i32 10, ptr [[THIRD:@.*]])
; CHECK: define internal void [[FIRST]](
; CHECK: call void @__spoke_host_suspend(ptr %1, i32 4)
; CHECK: define internal void [[SECOND]](
; CHECK: call void @between()
; CHECK-NEXT: call void @__spoke_host_suspend(ptr %1, i32 10)
; CHECK: define internal void [[THIRD]](
; CHECK: call void @after()

; SHARED: call i32 @__spoke_run_sub_groups({{.*}}, ptr @spoke.rounds,
; SHARED: call i32 @__spoke_run_lanes(ptr %0, ptr %1, i32 %2,

; GROUPS: call i32 @__spoke_run_groups({{.*}}, ptr @spoke.rounds,
; GROUPS: call i32 @__spoke_run_round(ptr %0, ptr %1, i32 %2,
define void @k(ptr %arguments) {
  call void @__spoke_work_group_barrier()
  call void @between()
  call void @__spoke_keep_step(i32 2)
  call void @after()
  ret void
}
declare void @between()
declare void @after()
declare void @__spoke_keep_step(i32) convergent
declare void @__spoke_work_group_barrier() convergent
