; RUN: spoke-opt -p host-copy-for-packs %s | FileCheck %s -DLANES=16
; RUN: spoke-opt -p host-copy-for-packs --kind=range --sub-group-size=8 %s | FileCheck %s -DLANES=8
; RUN: spoke-opt -p host-copy-for-packs --kind=single_task %s | FileCheck %s --check-prefix=TASK

; TASK: define void @kernel(
; TASK-NOT: {{define|range\(|spoke-lanes}}

; The scalar form serves every launch, so it assumes nothing.
; CHECK-LABEL: define void @kernel(ptr %data) {
; CHECK-NEXT: %offset = call i64 @__spoke_global_offset(i32 0)
; CHECK-NOT: range(

; CHECK-LABEL: define void @kernel.packs(
; CHECK-SAME: [[PACKS:#[0-9]+]]
; CHECK-NEXT: call range(i64 0, 2147483521) i64 @__spoke_global_id(i32 0)
; CHECK-NEXT: call range(i64 0, 2147483521) i64 @__spoke_group_count(i32 1)
; CHECK-NEXT: call range(i64 0, 32768) i64 @__spoke_local_id(i32 0)
; CHECK-NEXT: call range(i64 0, 32768) i64 @__spoke_local_size(i32 0)
; CHECK-NEXT: call i32 @__spoke_lane_id()
; CHECK-NEXT: store i64 0, ptr %data
; CHECK: attributes [[PACKS]] = { "spoke-lanes"="[[LANES]]" }
define void @kernel(ptr %data) {
  %offset = call i64 @__spoke_global_offset(i32 0)
  %id = call i64 @__spoke_global_id(i32 0)
  %groups = call i64 @__spoke_group_count(i32 1)
  %local = call i64 @__spoke_local_id(i32 0)
  %size = call i64 @__spoke_local_size(i32 0)
  %lane = call i32 @__spoke_lane_id()
  store i64 %offset, ptr %data
  ret void
}
declare i64 @__spoke_global_offset(i32)
declare i64 @__spoke_global_id(i32)
declare i64 @__spoke_group_count(i32)
declare i64 @__spoke_local_id(i32)
declare i64 @__spoke_local_size(i32)
declare i32 @__spoke_lane_id()
