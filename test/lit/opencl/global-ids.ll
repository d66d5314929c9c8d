; RUN: spoke-opt -p opencl-entry-point %s \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}}get_global_id'
; RUN: sed '/call void/d' %s | spoke-opt -p opencl-entry-point | FileCheck %s --check-prefix=PLAIN

; A kernel that has barriers works out its global ids, since PoCL's may be stale there.
; CHECK-DAG: [[GROUP:%.*]] = call {{.*}} @_Z12get_group_idj(i32 1)
; CHECK-DAG: [[SIZE:%.*]] = call {{.*}} @_Z14get_local_sizej(i32 1)
; CHECK: [[FIRST:%.*]] = mul i64 [[GROUP]], [[SIZE]]
; CHECK-NEXT: [[LOCAL:%.*]] = call {{.*}} @_Z12get_local_idj(i32 1)
; CHECK-NEXT: [[ID:%.*]] = add i64 [[FIRST]], [[LOCAL]]
; CHECK-NEXT: store i64 [[ID]]
; PLAIN: [[ID:%.*]] = call {{.*}} @_Z13get_global_idj(i32 1)
; PLAIN: store i64 [[ID]]
define void @item(ptr %arguments) {
  %out = load ptr, ptr %arguments
  call void @__spoke_work_group_barrier()
  %id = call i64 @__spoke_global_id(i32 1)
  store i64 %id, ptr %out
  ret void
}
declare void @__spoke_work_group_barrier()
declare i64 @__spoke_global_id(i32)
