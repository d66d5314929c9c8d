; RUN: split-file %s %t
; DEFINE: %{order} = spoke-opt --kind=range --dimensions=3 -p host-order-work
; RUN: %{order} %t/columns.ll | FileCheck %s --check-prefix=COLUMNS
; RUN: %{order} %t/planes.ll | FileCheck %s --check-prefix=PLANES
; RUN: %{order} %t/rows.ll | FileCheck %s --check-prefix=ROWS --implicit-check-not=spoke-wants

;--- columns.ll
; COLUMNS: = { "spoke-wants-bands" }
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @kernel(ptr %arguments) {
  %a = load ptr, ptr %arguments
  %x = call i64 @__spoke_global_id(i32 0)
  %y = call i64 @__spoke_global_id(i32 1)
  %z = call i64 @__spoke_global_id(i32 2)
  %row = mul i64 %x, 1000
  %place = add i64 %row, %y
  %p = getelementptr i32, ptr %a, i64 %place
  store i32 1, ptr %p
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)

;--- planes.ll
; PLANES: = { "spoke-wants-bricks" }
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @kernel(ptr %arguments) {
  %a = load ptr, ptr %arguments
  %x = call i64 @__spoke_global_id(i32 0)
  %y = call i64 @__spoke_global_id(i32 1)
  %z = call i64 @__spoke_global_id(i32 2)
  %row = mul i64 %z, 1000
  %place = add i64 %row, %x
  %p = getelementptr i32, ptr %a, i64 %place
  %front = getelementptr i32, ptr %p, i64 -1000
  %back = getelementptr i32, ptr %p, i64 1000
  %u = load i32, ptr %front
  %v = load i32, ptr %p
  %w = load i32, ptr %back
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)

;--- rows.ll
; ROWS: define void @kernel(
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @kernel(ptr %arguments) {
  %a = load ptr, ptr %arguments
  %x = call i64 @__spoke_global_id(i32 0)
  %y = call i64 @__spoke_global_id(i32 1)
  %z = call i64 @__spoke_global_id(i32 2)
  %row = mul i64 %y, 1000
  %place = add i64 %row, %x
  %p = getelementptr i32, ptr %a, i64 %place
  store i32 1, ptr %p
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
