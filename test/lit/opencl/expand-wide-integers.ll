; RUN: spoke-opt -p opencl-expand-wide-integers %s | FileCheck %s
; RUN: spoke-opt -p opencl-expand-wide-integers -p 'always-inline,function(instsimplify)' %s | FileCheck %s --check-prefix=VALUE

; CHECK-LABEL: @divides(
; CHECK-NOT: {{[su](div|rem)}} i128
; CHECK: udiv i64
define i64 @divides(i128 %a, i128 %b, i64 %c) {
  %quotient = sdiv i128 %a, %b
  %rest = urem i128 %quotient, %b
  %low = trunc i128 %rest to i64
  %narrow = udiv i64 %low, %c
  ret i64 %narrow
}

; CHECK-LABEL: @to_float(
; CHECK: uitofp i64
define float @to_float(i128 %x) alwaysinline {
  %real = sitofp i128 %x to float
  ret float %real
}

; CHECK-LABEL: @from_double(
; CHECK-NOT: fptosi
; CHECK: shl i128
define i128 @from_double(double %x) alwaysinline {
  %whole = fptosi double %x to i128
  ret i128 %whole
}

; 2^100 + 2^76 is a tie, which a last bit beyond the leading 64 decides.
; VALUE-LABEL: @values(
; VALUE-NEXT: store float 0x4630000000000000
; VALUE-NEXT: store float 0xC630000020000000
; VALUE-NEXT: store i128 -3541774862152233910272
; VALUE-NEXT: store i128 2,
define void @values(ptr %to) {
  %tie = call float @to_float(i128 u0x10000010000000000000000000)
  store float %tie, ptr %to
  %size = sub i128 0, u0x10000010000000000000000001
  %above = call float @to_float(i128 %size)
  store float %above, ptr %to
  %large = call i128 @from_double(double 0xC468000000000000)
  store i128 %large, ptr %to
  %small = call i128 @from_double(double 2.75)
  store i128 %small, ptr %to
  ret void
}
