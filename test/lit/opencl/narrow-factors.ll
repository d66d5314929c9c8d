; RUN: spoke-opt -p opencl-spirv-factors %s | FileCheck %s

; CHECK-LABEL: @hidden(
; CHECK: [[THREE:%.*]] = and i32 3, %
; CHECK-NEXT: %tripled = mul i32 %next, [[THREE]]
; CHECK: [[FIVE:%.*]] = and i16 5, %
; CHECK-NEXT: %fivefold = mul i16 %short, [[FIVE]]
define void @hidden() {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %int = trunc i64 %id to i32
  %next = add i32 %int, 1
  %tripled = mul i32 %next, 3
  %short = trunc i64 %id to i16
  %fivefold = mul i16 %short, 5
  ret void
}

; CHECK-LABEL: @wide_unknown_and_common(
; CHECK-NOT: and i
; CHECK: ret void
define void @wide_unknown_and_common(i32 %pitch) {
  %x = call i64 @_Z13get_global_idj(i32 0)
  %wide = mul i64 %x, 3
  %int = trunc i64 %x to i32
  %unknown = mul i32 %int, %pitch
  %y = call i64 @_Z13get_global_idj(i32 1)
  %row = trunc i64 %y to i32
  %common = mul i32 %row, 3
  ret void
}

declare i64 @_Z13get_global_idj(i32)
