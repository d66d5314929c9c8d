; RUN: spoke-opt -p cuda-dot-products %s | FileCheck %s
; Nothing changes if a byte has another signedness than its word, or meets the wrong partner.
; RUN: sed 's/b3 = ashr/b3 = lshr/' %s | spoke-opt -p cuda-dot-products | not grep idp4a
; RUN: sed 's/, 16$/, 8/' %s | spoke-opt -p cuda-dot-products | not grep idp4a

; CHECK-LABEL: @dot(
; CHECK-NEXT: [[SUM:%.*]] = call i32 @llvm.nvvm.idp4a.u.s(i32 %a, i32 %b, i32 %c)
; CHECK-NEXT: ret i32 [[SUM]]
define i32 @dot(i32 %a, i32 %b, i32 %c) {
  %a0 = and i32 %a, 255
  %a_8 = lshr i32 %a, 8
  %a1 = and i32 %a_8, 255
  %a_16 = lshr i32 %a, 16
  %a2 = and i32 %a_16, 255
  %a3 = lshr i32 %a, 24
  %low = trunc i32 %b to i8
  %b0 = sext i8 %low to i32
  %b_16 = shl i32 %b, 16
  %b1 = ashr i32 %b_16, 24
  %b_8 = shl i32 %b, 8
  %b2 = ashr i32 %b_8, 24
  %b3 = ashr i32 %b, 24
  %p0 = mul i32 %a0, %b0
  %p1 = mul i32 %b1, %a1
  %p2 = mul i32 %a2, %b2
  %p3 = mul i32 %a3, %b3
  %s0 = add i32 %p0, %c
  %s1 = add i32 %s0, %p1
  %s2 = add i32 %p2, %p3
  %sum = add i32 %s1, %s2
  ret i32 %sum
}
