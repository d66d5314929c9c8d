; REQUIRES: libclc
; RUN: spoke-opt --lower cuda %s | FileCheck %s --check-prefix=FEW
; RUN: awk '/^  ; HERE/ { while (n++ < 12) print "call float @__spoke_sin_f32(float 1.0)" } 1' %s \
; RUN:   | spoke-opt --lower cuda | FileCheck %s --check-prefix=MANY

; With many math calls, the product does not move behind the branch.
; FEW: bra
; FEW: mul.rn.f32
; MANY: mul.rn.f32
; MANY: bra
declare float @__spoke_sin_f32(float) memory(none) nounwind willreturn

define void @kernel(ptr %arguments) {
entry:
  %data = load ptr, ptr %arguments
  %a = load volatile float, ptr %data
  %b = load volatile float, ptr %data
  ; HERE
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
