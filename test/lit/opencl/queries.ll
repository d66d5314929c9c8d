; RUN: spoke-opt -p opencl-entry-point %s | FileCheck %s

; CHECK: get_num_groups
; CHECK: round:
; CHECK-NOT: get_num_groups
; CHECK: get_local_id
define void @kernel(ptr %arguments) {
start:
  %to = load ptr, ptr %arguments
  br label %round
round:
  call void @__spoke_work_group_barrier()
  %groups = call i64 @__spoke_group_count(i32 0)
  %id = call i64 @__spoke_local_id(i32 0)
  %sum = add i64 %groups, %id
  %old = atomicrmw add ptr %to, i64 %sum monotonic
  %again = icmp ult i64 %old, 100
  br i1 %again, label %round, label %end
end:
  ret void
}

declare void @__spoke_work_group_barrier()
declare i64 @__spoke_group_count(i32)
declare i64 @__spoke_local_id(i32)
