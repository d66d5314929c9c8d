; RUN: spoke-opt -p cuda-wide-conversions -p 'function(instsimplify)' %s | FileCheck %s
; RUN: spoke-opt --lower cuda %s | FileCheck %s --check-prefix=PTX

; CHECK: sitofp i64 %narrow to float
; CHECK-NOT: {{sitofp i128|fptoui}}
; PTX: .entry kernel(
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %narrow = load volatile i64, ptr %data
  %plain = sitofp i64 %narrow to float
  store volatile float %plain, ptr %data
  %wide = load volatile i128, ptr %data
  %real = sitofp i128 %wide to double
  %back = fptoui double %real to i128
  store volatile i128 %back, ptr %data
  ret void
}
