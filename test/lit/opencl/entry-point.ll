; RUN: spoke-opt -p opencl-entry-point --work-group-size=8,2 %s | FileCheck %s
; RUN: spoke-opt -p opencl-skip-extra-items -p opencl-entry-point --kind=range --work-group-size=8 %s | FileCheck %s --check-prefix=RANGE
; RUN: spoke-opt -p opencl-entry-point --object-bytes=2000 %s | FileCheck %s --check-prefix=LARGE
; RUN: spoke-opt --lower=opencl --work-group-size=8,2 %s | FileCheck %s --check-prefix=SOURCE

; CHECK: spir_kernel void @kernel(i64 %0) {{.*}} !reqd_work_group_size
; CHECK: call spir_func i64 @_Z13get_global_idj(i32 0)
; CHECK: !{i32 8, i32 2, i32 1}
; CHECK: variants: w8

; The plugin chooses a range kernel's work-groups, and may launch too many items.
; RANGE-NOT: reqd_work_group_size
; RANGE: icmp uge
; RANGE: variants: size0 w8

; LARGE: variants: block

; SOURCE: __attribute__((reqd_work_group_size(8, 2, 1))) kernel void kernel(
define void @kernel(ptr %arguments) {
  %field = getelementptr i8, ptr %arguments, i64 8
  %to = load ptr, ptr %field
  %id = call i64 @__spoke_global_id(i32 0)
  store i64 %id, ptr %to
  ret void
}
declare i64 @__spoke_global_id(i32)
