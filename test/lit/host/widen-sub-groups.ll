; RUN: spoke-opt -p host-widen %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @lane_id(
; CHECK-SAME: [[SUB_GROUPS:#[0-9]+]]
; CHECK-NOT: @__spoke_lane_id
; CHECK: masked.store{{.*}}(<8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>,
define void @lane_id(ptr %a) #0 {
  %lane = call i32 @__spoke_lane_id()
  %j = zext i32 %lane to i64
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 %lane, ptr %p
  ret void
}

; Lanes that are off do not vote, and the result is uniform.
; CHECK-LABEL: define void @ballot(
; CHECK: [[ON:%.*]] = bitcast i8 [[ON_BITS:%.*]] to <8 x i1>
; CHECK: freeze
; CHECK: [[VOTES:%.*]] = bitcast <8 x i1> {{.*}} to i8
; CHECK-NEXT: [[BITS:%.*]] = and i8 [[VOTES]], [[ON_BITS]]
; CHECK-NEXT: [[RESULT:%.*]] = zext i8 [[BITS]] to i64
; CHECK-NEXT: store i64 [[RESULT]], ptr %0
define void @ballot(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %vote = icmp sgt i32 %x, 0
  %bits = call i64 @__spoke_ballot(i1 %vote)
  store i64 %bits, ptr %a
  ret void
}

; A source that is off or out of range gives some value, and not poison.
; CHECK-LABEL: define void @broadcast(
; CHECK-DAG: [[X:%.*]] = freeze <8 x i32>
; CHECK-DAG: [[SOURCE:%.*]] = and i32 {{.*}}, 7
; CHECK: [[Y:%.*]] = extractelement <8 x i32> [[X]], i32 [[SOURCE]]
; CHECK-NEXT: store i32 [[Y]], ptr %0
define void @broadcast(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %source = load i32, ptr %a
  %y = call i32 @__spoke_shuffle(i32 %x, i32 %source)
  store i32 %y, ptr %a
  ret void
}

; CHECK-LABEL: define void @shuffle(
; CHECK: [[X:%.*]] = freeze <8 x i32>
; CHECK: @spoke.permute.8(<8 x i32> [[X]],
; CHECK-SAME: <i32 3, i32 4, i32 5, i32 6, i32 7, i32 0, i32 1, i32 2>
define void @shuffle(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %lane = call i32 @__spoke_lane_id()
  %source = add i32 %lane, 3
  %y = call i32 @__spoke_shuffle(i32 %x, i32 %source)
  store i32 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @sub_group_barrier(
; CHECK-SAME: [[SUB_GROUPS]]
; CHECK-NEXT: ret void
define void @sub_group_barrier(ptr %a) #0 {
  call void @__spoke_sub_group_barrier()
  ret void
}

; CHECK-LABEL: define void @work_group_barrier(
; CHECK-SAME: [[PLAIN:#[0-9]+]]
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK-NEXT: ret void
define void @work_group_barrier(ptr %a) #0 {
  call void @__spoke_work_group_barrier()
  ret void
}

; CHECK-DAG: attributes [[SUB_GROUPS]] = { "spoke-lanes"="8" "spoke-uses-sub-groups" }
; CHECK-DAG: attributes [[PLAIN]] = { "spoke-lanes"="8" }
declare i64 @__spoke_global_id(i32) memory(none)
declare i32 @__spoke_lane_id() memory(none)
declare i64 @__spoke_ballot(i1) convergent
declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_sub_group_barrier() convergent
declare void @__spoke_work_group_barrier() convergent
attributes #0 = { "spoke-lanes"="8" }
