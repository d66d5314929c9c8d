; RUN: spoke-opt -p cuda-overlap-launches %s | FileCheck %s --implicit-check-not=griddepcontrol

; Each entry point waits before it touches memory, and nothing else does.
; CHECK-LABEL: @kernel(
; CHECK-NEXT: alloca
; CHECK-NEXT: call void asm sideeffect "griddepcontrol.wait;", "~{memory}"()
; CHECK-NEXT: load
define ptx_kernel void @kernel(ptr %arguments) {
  %variable = alloca i32
  %value = load i32, ptr %arguments
  call void @helper()
  ret void
}

; CHECK-LABEL: @kernel_x4(
; CHECK-NEXT: griddepcontrol.wait
define ptx_kernel void @kernel_x4(ptr %arguments) {
  ret void
}

; CHECK-LABEL: @helper(
define internal void @helper() {
  ret void
}
