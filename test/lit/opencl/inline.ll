; RUN: spoke-opt -p opencl-inline %s | FileCheck %s --implicit-check-not=@helper

define internal void @helper(ptr %to) noinline optnone {
  store i32 1, ptr %to
  call void @__spoke_work_group_barrier()
  ret void
}

; CHECK-LABEL: @kernel(
; CHECK-NEXT: store i32 1
; CHECK-NEXT: call void @__spoke_work_group_barrier()
define void @kernel(ptr %arguments) {
  call void @helper(ptr %arguments) noinline
  ret void
}

declare void @__spoke_work_group_barrier()
