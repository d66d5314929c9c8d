; RUN: spoke-opt -p opencl-split-aggregates %s | FileCheck %s --implicit-check-not='{ i32'

; CHECK: load i32, ptr %from, align 8
; CHECK: [[AT:%.*]] = getelementptr i8, ptr %from, i64 4
; CHECK-NEXT: load i1, ptr [[AT]], align 4
; CHECK: store i32 {{.*}}, ptr %to, align 4
; CHECK: store i1 {{.*}}, align 4
; CHECK: store i1 {{.*}}, align 1
define void @kernel(ptr %from, ptr %to) {
  %whole = load { i32, [2 x i1] }, ptr %from, align 8
  store { i32, [2 x i1] } %whole, ptr %to, align 4
  ret void
}
