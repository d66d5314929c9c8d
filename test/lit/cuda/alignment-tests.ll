; RUN: spoke-opt -p cuda-alignment-tests %s | FileCheck %s

; CHECK-LABEL: @tests(
; CHECK: store i64 0, ptr %out
; CHECK: store i64 0, ptr %out
; CHECK: store i64 %too_wide, ptr %out
; CHECK: store i64 %with_any, ptr %out
define void @tests(ptr %out, i64 %row, i64 %stride) {
  %tile = call ptr @__spoke_local_memory()
  %line = getelementptr [40 x half], ptr %tile, i64 %row
  %bits = ptrtoint ptr %line to i64
  %alone = and i64 %bits, 15
  store i64 %alone, ptr %out
  %even = shl i64 %stride, 4
  %both = or i64 %even, %bits
  %with_even = and i64 %both, 15
  store i64 %with_even, ptr %out
  %too_wide = and i64 %bits, 31
  store i64 %too_wide, ptr %out
  %either = or i64 %bits, %stride
  %with_any = and i64 %either, 15
  store i64 %with_any, ptr %out
  ret void
}

declare ptr @__spoke_local_memory()
