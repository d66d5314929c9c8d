; RUN: split-file %s %t
; RUN: spoke-opt --kind=nd_range --dimensions=2 -p cuda-entry-points %t/global.ll | FileCheck %s --check-prefix=FREE
; RUN: spoke-opt --kind=nd_range --dimensions=2 -p cuda-entry-points %t/device-atomic.ll | FileCheck %s --check-prefix=FREE
; RUN: spoke-opt --kind=nd_range --dimensions=2 -p cuda-entry-points %t/local.ll | FileCheck %s --check-prefix=BOUND
; RUN: spoke-opt --kind=nd_range --dimensions=2 -p cuda-entry-points %t/other-axis.ll | FileCheck %s --check-prefix=BOUND
; RUN: spoke-opt --kind=nd_range --dimensions=2 -p cuda-entry-points %t/group-atomic.ll | FileCheck %s --check-prefix=BOUND
; RUN: spoke-opt --kind=nd_range --dimensions=2 -p cuda-entry-points %t/barrier.ll | FileCheck %s --check-prefix=BOUND
; RUN: spoke-opt --kind=nd_range --work-group-size=64,1,1 -p cuda-entry-points %t/global.ll | FileCheck %s --check-prefix=BOUND

; FREE: variants:{{.*}} ungrouped
; BOUND-NOT: ungrouped{{$}}

;--- global.ll
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  %group = call i64 @__spoke_group_id(i32 0)
  %size = call i64 @__spoke_local_size(i32 0)
  %local = call i64 @__spoke_local_id(i32 0)
  %first = mul i64 %group, %size
  %id = add i64 %first, %local
  %place = getelementptr i64, ptr %to, i64 %id
  store i64 %id, ptr %place
  ret void
}
declare i64 @__spoke_group_id(i32) memory(none) nounwind willreturn
declare i64 @__spoke_local_id(i32) memory(none) nounwind willreturn
declare i64 @__spoke_local_size(i32) memory(none) nounwind willreturn

;--- local.ll
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  %group = call i64 @__spoke_group_id(i32 0)
  %size = call i64 @__spoke_local_size(i32 0)
  %local = call i64 @__spoke_local_id(i32 0)
  %first = mul i64 %group, %size
  %id = add i64 %first, %local
  %place = getelementptr i64, ptr %to, i64 %id
  store i64 %local, ptr %place
  ret void
}
declare i64 @__spoke_group_id(i32) memory(none) nounwind willreturn
declare i64 @__spoke_local_id(i32) memory(none) nounwind willreturn
declare i64 @__spoke_local_size(i32) memory(none) nounwind willreturn

;--- other-axis.ll
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  %group = call i64 @__spoke_group_id(i32 0)
  %size = call i64 @__spoke_local_size(i32 1)
  %local = call i64 @__spoke_local_id(i32 0)
  %first = mul i64 %group, %size
  %id = add i64 %first, %local
  %place = getelementptr i64, ptr %to, i64 %id
  store i64 %id, ptr %place
  ret void
}
declare i64 @__spoke_group_id(i32) memory(none) nounwind willreturn
declare i64 @__spoke_local_id(i32) memory(none) nounwind willreturn
declare i64 @__spoke_local_size(i32) memory(none) nounwind willreturn

;--- device-atomic.ll
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  atomicrmw add ptr %to, i32 1 syncscope("device") monotonic
  ret void
}

;--- group-atomic.ll
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  atomicrmw add ptr %to, i32 1 syncscope("workgroup") monotonic
  ret void
}

;--- barrier.ll
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  call void @__spoke_work_group_barrier()
  ret void
}
declare void @__spoke_work_group_barrier() convergent
