; RUN: spoke-opt -p host-prepare --kind=range --scratch-slot-bytes=8 %s \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@__spoke'
; RUN: spoke-opt -p host-prepare %s | FileCheck %s --check-prefix=GROUPS

; CHECK: [[SLOTS:%.*]] = alloca [16 x i8], align 128
; CHECK: [[VOTE:%.*]] = zext i1 %flag to i64
; CHECK: [[GROUP:%.*]] = call i64 @__spoke_global_id(i32 0)
; CHECK: call void @use(i64 [[VOTE]], i32 %number, i64 1, i64 [[GROUP]], ptr [[SLOTS]])

; GROUPS: call i64 @__spoke_ballot(
; GROUPS: call void @__spoke_work_group_barrier()
define void @kernel(ptr %arguments) {
  %flag = load i1, ptr %arguments
  %number = load i32, ptr %arguments
  %votes = call i64 @__spoke_ballot(i1 %flag)
  %other = call i32 @__spoke_shuffle(i32 %number, i32 3)
  call void @__spoke_work_group_barrier()
  %size = call i64 @__spoke_local_size(i32 0)
  %group = call i64 @__spoke_group_id(i32 0)
  %scratch = call ptr @__spoke_group_scratch(i64 8)
  call void @use(i64 %votes, i32 %other, i64 %size, i64 %group, ptr %scratch)
  ret void
}
declare void @use(i64, i32, i64, i64, ptr)
declare i64 @__spoke_ballot(i1)
declare i32 @__spoke_shuffle(i32, i32)
declare void @__spoke_work_group_barrier()
declare i64 @__spoke_local_size(i32)
declare i64 @__spoke_group_id(i32)
declare ptr @__spoke_group_scratch(i64)
