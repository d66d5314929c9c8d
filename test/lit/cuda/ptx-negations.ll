; RUN: spoke-opt --lower cuda %s | FileCheck %s

; CHECK: not.b32 [[NEGATED:%r[0-9]+]],
; CHECK-NEXT: add.s32 [[NEGATED]], [[NEGATED]], 1;
; CHECK: shr.s32 {{.*}}, [[NEGATED]], 3;
; A negation that is not shifted stays.
; CHECK: neg.s32
; CHECK: not.b16 [[SHORT:%rs[0-9]+]],
; CHECK-NEXT: add.s16 [[SHORT]], [[SHORT]], 1;
; CHECK: abs.s32 wide, wide; cvt.u16.u32
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %x = load volatile i32, ptr %data
  %negated = sub i32 0, %x
  %shifted = ashr i32 %negated, 3
  %sum = add i32 %shifted, 31
  store volatile i32 %sum, ptr %data
  %y = load volatile i32, ptr %data
  %other = sub i32 0, %y
  store volatile i32 %other, ptr %data
  %short = load volatile i16, ptr %data
  %opposite = sub i16 0, %short
  store volatile i16 %opposite, ptr %data
  %another = load volatile i16, ptr %data
  %magnitude = call i16 @llvm.abs.i16(i16 %another, i1 false)
  store volatile i16 %magnitude, ptr %data
  ret void
}
