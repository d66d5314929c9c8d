; RUN: spoke-opt --lower=opencl %s | FileCheck %s

; The element that is used survives a cast beside one that is poison.
; CHECK-LABEL: kernel void item(
; CHECK: [[QUOTIENT:v[0-9]+]] = as_double({{.*}}) / v
; CHECK: as_ulong([[QUOTIENT]])
; CHECK: any_ulong *){{.*}} = v
define void @item(ptr %arguments) {
  %at = load ptr, ptr %arguments
  %pair = load <2 x double>, ptr %at
  %inverse = fdiv <2 x double> <double 1.0, double poison>, %pair
  %bits = bitcast <2 x double> %inverse to <2 x i64>
  %first = extractelement <2 x i64> %bits, i64 0
  store i64 %first, ptr %at, align 8
  ret void
}
