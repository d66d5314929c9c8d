; RUN: spoke-opt -p opencl-split-aggregates %s | FileCheck %s

; CHECK-LABEL: @chosen(
; CHECK-NOT: { i64, float }
; CHECK: phi i64
define i64 @chosen(i1 %which, i64 %a) {
  %pair = insertvalue { i64, float } zeroinitializer, i64 %a, 0
  %either = select i1 %which, { i64, float } %pair, { i64, float } zeroinitializer
  %first = extractvalue { i64, float } %either, 0
  ret i64 %first
}

; CHECK-LABEL: @scalar(
; CHECK-NEXT: select i1 %which, i64 %a, i64 0
define i64 @scalar(i1 %which, i64 %a) {
  %either = select i1 %which, i64 %a, i64 0
  ret i64 %either
}
