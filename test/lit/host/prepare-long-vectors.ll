; RUN: spoke-opt -p host-prepare -p always-inline %s | FileCheck %s

; Only vectors of up to 128 bits are passed alike by every instruction set.
define internal { <8 x float>, i32 } @long(ptr %from) noinline {
  %value = load { <8 x float>, i32 }, ptr %from
  ret { <8 x float>, i32 } %value
}
define internal <4 x float> @short(ptr %from) noinline {
  %value = load <4 x float>, ptr %from
  ret <4 x float> %value
}

; CHECK-LABEL: @kernel(
; CHECK-NOT: @long
; CHECK: call <4 x float> @short
define void @kernel(ptr %data) {
  %a = call { <8 x float>, i32 } @long(ptr %data)
  store { <8 x float>, i32 } %a, ptr %data
  %b = call <4 x float> @short(ptr %data)
  store <4 x float> %b, ptr %data
  ret void
}
