; RUN: spoke-opt --lower=opencl --kind=single_task %s | FileCheck %s

; CHECK-LABEL: kernel void item(
; CHECK: [[BYTE:v[0-9]+]] = (ulong)(char)v
; CHECK-NEXT: [[BYTE]] = hidden_ulong([[BYTE]]);
; CHECK: [[FIELD:v[0-9]+]] = (int)v{{[0-9]+}} >> (int)(uint)20UL;
; CHECK-NEXT: [[FIELD]] = hidden_uint([[FIELD]]);
; An `int`, a byte from memory and a number that is no index stay in view.
; CHECK-NOT: hidden
; CHECK: image: spirv
define void @item(ptr %arguments) {
  %table = load ptr, ptr %arguments
  %x = load volatile i32, ptr %table
  %byte = trunc i32 %x to i8
  %first = sext i8 %byte to i64
  %high = shl i32 %x, 20
  %field = ashr i32 %high, 20
  %second = sext i32 %field to i64
  %loaded = load volatile i8, ptr %table
  %third = sext i8 %loaded to i64
  %half = trunc i32 %x to i16
  %number = sext i16 %half to i32
  %some = add i64 %first, %second
  %all = add i64 %some, %third
  %place = getelementptr i32, ptr %table, i64 %all
  store i32 %number, ptr %place
  ret void
}
