; RUN: spoke-opt -p opencl-drop-hints %s | FileCheck %s

; CHECK-LABEL: @kernel(
; CHECK-NEXT: %value = load volatile i32, ptr %from, align 4{{$}}
; CHECK-NEXT: add i32 %value, 0
define i32 @kernel(ptr %from) {
  %value = load volatile i32, ptr %from, !range !{i32 0, i32 9}
  %any = freeze i32 undef
  %sum = add i32 %value, %any
  ret i32 %sum
}
