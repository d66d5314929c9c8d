; RUN: spoke-opt -p opencl-legalize-integers %s | FileCheck %s --implicit-check-not=i40 --implicit-check-not=i128

; CHECK-LABEL: @odd(
; CHECK: fptosi float %x to i64
; CHECK: and i64 %{{.*}}, 1099511627775
define i64 @odd(float %x) {
  %whole = fptosi float %x to i40
  %result = zext i40 %whole to i64
  ret i64 %result
}

; CHECK-LABEL: @stays_volatile(
; CHECK-COUNT-2: load volatile i64
; CHECK-COUNT-4: store volatile i32
define void @stays_volatile(ptr %from, ptr %to) {
  %value = load volatile i128, ptr %from, align 16
  store volatile i128 %value, ptr %to, align 4
  ret void
}

; CHECK-LABEL: @usual(
; CHECK-NEXT: load i16, ptr %from, align 2
; CHECK-NEXT: sdiv i16
define i16 @usual(ptr %from) {
  %value = load i16, ptr %from, align 2
  %third = sdiv i16 %value, 3
  ret i16 %third
}
