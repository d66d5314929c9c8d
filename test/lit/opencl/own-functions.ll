; RUN: split-file %s %t
; RUN: spoke-opt -p opencl-own-functions %t/own.ll | FileCheck %s
; RUN: spoke-opt -p opencl-own-functions -p opencl-spirv-own-functions %t/own.ll | FileCheck %s --check-prefix=SPIRV
; RUN: spoke-opt -p opencl-own-functions %t/any.ll | FileCheck %s --check-prefix=ANY
; RUN: spoke-opt --lower=opencl %t/any.ll | FileCheck %s --check-prefix=FORMS
; RUN: spoke-opt --lower=opencl %t/plain.ll | FileCheck %s --check-prefix=PLAIN

; Under a branch, NVIDIA's instructions must name the lanes that take it.
; CHECK: get_sub_group_local_id
; CHECK: [[MEMBERS:%.*]] = call {{.*}}spoke_lanes_with
; CHECK: spoke_shuffle{{.*}}(i32 %{{.*}}, i32 %{{.*}}, i32 [[MEMBERS]])
; CHECK: work_group_reduce_add{{.*}}(i32
; CHECK: variants: sub-groups

; SPIRV-NOT: call {{.*}}spoke_
; SPIRV: sub_group_shuffle
; SPIRV-NOT: call {{.*}}spoke_
;--- own.ll
define void @kernel(ptr %arguments) "spoke-own-functions" {
entry:
  %lane = call i32 @__spoke_lane_id()
  %low = icmp ult i32 %lane, 4
  br i1 %low, label %some, label %all
some:
  %other = call i32 @__spoke_shuffle(i32 %lane, i32 3)
  store i32 %other, ptr %arguments
  br label %all
all:
  %sum = call i64 @__spoke_combine_in_group(i64 1, i32 4, i1 false, i32 0)
  store i64 %sum, ptr %arguments
  ret void
}
declare i32 @__spoke_lane_id()
declare i32 @__spoke_shuffle(i32, i32) convergent
declare i64 @__spoke_combine_in_group(i64, i32, i1, i32) convergent

; ANY: call i32 @__spoke_lane_id()
; ANY-NOT: sub-groups

; FORMS: kernel void kernel(
; FORMS-NOT: = get_sub_group_local_id()
; FORMS: kernel void kernel(
; FORMS: = get_sub_group_local_id()
;--- any.ll
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  %lane = call i32 @__spoke_lane_id()
  store i32 %lane, ptr %to
  ret void
}
declare i32 @__spoke_lane_id()

; A kernel that would gain nothing is compiled once.
; PLAIN-COUNT-1: kernel void kernel(
; PLAIN-NOT: kernel void kernel(
;--- plain.ll
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  store i32 1, ptr %to
  ret void
}

; RUN: spoke-opt -p opencl-own-functions %t/size.ll | FileCheck %s --check-prefix=SIZE
; RUN: sed 's/;barrier//' %t/size.ll | spoke-opt -p opencl-own-functions | FileCheck %s --check-prefix=VARYING
; SIZE: [[LANES:%.*]] = call {{.*}}get_sub_group_size
; SIZE-NEXT: store i32 [[LANES]]
; VARYING: get_local_id
; VARYING: [[LANES:%.*]] = call {{.*}}get_sub_group_size
; VARYING: add i32 [[LANES]],
;--- size.ll
define void @kernel(ptr %arguments) "spoke-own-functions" {
  ;barrier call void @__spoke_work_group_barrier()
  %size = call i32 @__spoke_sub_group_size()
  store i32 %size, ptr %arguments
  ret void
}
declare i32 @__spoke_sub_group_size()
declare void @__spoke_work_group_barrier() convergent
