; RUN: spoke-opt -p cuda-rename-internals %s | FileCheck %s

; CHECK: @kernel_1 = private constant i8 1
; CHECK: @kernel_2 = internal constant i8 2
; CHECK: @kernel_local = external addrspace(3) global
@.text = private constant i8 1
; It has the name that the helper will get.
@kernel_0 = internal constant i8 2
@kernel_local = external addrspace(3) global [0 x i8]

; CHECK: define internal void @kernel_0()
define internal void @helper.1() {
  ret void
}

; CHECK: define void @kernel(
; CHECK-NEXT: call void @kernel_0()
define void @kernel(ptr %arguments) {
  call void @helper.1()
  ret void
}
