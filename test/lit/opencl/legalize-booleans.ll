; RUN: spoke-opt -p opencl-legalize-booleans %s | FileCheck %s

; CHECK-LABEL: @numbers(
; CHECK-NEXT: select i1 %a, float -1.000000e+00, float 0.000000e+00
; CHECK-NEXT: select i1 %a, double 1.000000e+00, double 0.000000e+00
; CHECK-NEXT: select i1 %a, i8 -1, i8 0
; CHECK-NEXT: xor i1 %a, %b
; CHECK-NEXT: and i1 %a, %b
; CHECK-NEXT: [[A:%.*]] = select i1 %a, i32 -1, i32 0
; CHECK-NEXT: [[B:%.*]] = select i1 %b, i32 -1, i32 0
; CHECK-NEXT: icmp slt i32 [[A]], [[B]]
; CHECK-NEXT: [[LAST:%.*]] = and i32 %n, 1
; CHECK-NEXT: icmp ne i32 [[LAST]], 0
; CHECK-NEXT: fcmp ole float %x, -1.0
define void @numbers(i1 %a, i1 %b, i32 %n, float %x) {
  %minus_one = sitofp i1 %a to float
  %one = uitofp i1 %a to double
  %mask = sext i1 %a to i8
  %sum = add i1 %a, %b
  %product = mul i1 %a, %b
  %less = icmp slt i1 %a, %b
  %odd = trunc i32 %n to i1
  %whole = fptosi float %x to i1
  ret void
}

; CHECK-LABEL: @logic(
; CHECK-NEXT: icmp eq i32 %n, 3
; CHECK-NEXT: or i1
define i1 @logic(i1 %a, i32 %n) {
  %is_three = icmp eq i32 %n, 3
  %either = or i1 %a, %is_three
  ret i1 %either
}
