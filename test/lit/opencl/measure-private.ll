; RUN: spoke-opt -p opencl-measure-private %s | FileCheck %s
; RUN: sed '/= alloca/d' %s | spoke-opt -p opencl-measure-private | FileCheck %s --check-prefix=NONE

; CHECK: variants: private-bytes=16392
; NONE-NOT: private-bytes
define void @kernel() {
  %array = alloca [2048 x i64]
  %word = alloca i64
  ret void
}
