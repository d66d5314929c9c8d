; RUN: spoke-opt -p opencl-spirv-extensions %s | FileCheck %s

; CHECK: [[WORD:%.*]] = trunc i64 %wide to i32
; CHECK-NEXT: and i32 [[WORD]], 65535
; CHECK: [[RAISED:%.*]] = shl i64 %wide, 48
; CHECK-NEXT: ashr i64 [[RAISED]], 48
; CHECK: zext i16 %short to i32
define void @kernel(i64 %wide, i16 %short) {
  %cut = trunc i64 %wide to i16
  %a = zext i16 %cut to i32
  %b = sext i16 %cut to i64
  %c = zext i16 %short to i32
  ret void
}
