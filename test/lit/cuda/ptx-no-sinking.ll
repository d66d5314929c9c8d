; RUN: spoke-opt --lower cuda %s | FileCheck %s

; Behind the branch, the product would keep two registers in use across it.
; CHECK: mul.rn.f32
; CHECK: bra
define void @kernel(ptr %arguments) {
entry:
  %data = load ptr, ptr %arguments
  %a = load volatile float, ptr %data
  %b = load volatile float, ptr %data
  %product = fmul float %a, %b
  %is_odd = load volatile i1, ptr %data
  br i1 %is_odd, label %rare, label %end
rare:
  store volatile i32 0, ptr %data
  br label %end
end:
  store volatile float %product, ptr %data
  ret void
}
