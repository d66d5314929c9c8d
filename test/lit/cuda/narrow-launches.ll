; RUN: spoke-opt -p cuda-entry-points %s | FileCheck %s
; Without the division, or in a long kernel, nothing pays for a variant.
; RUN: sed 's/udiv i64/add i64/' %s | spoke-opt -p cuda-entry-points | not grep narrow
; RUN: awk '/^  .row = / { while (n++ < 2000) print "add i32 1, 1" } 1' %s \
; RUN:   | spoke-opt -p cuda-entry-points | not grep narrow

; CHECK: %width = load i64
; CHECK: call i64 @__spoke_cuda_global_id(
; CHECK-LABEL: define ptx_kernel void @kernel(
; CHECK: load i32, ptr %width_at, {{.*}} !range
; A seed is no stride.
; CHECK: %seed = load i64
; CHECK: load i32, ptr %divisor_at, {{.*}} !range
; CHECK: call i64 @__spoke_cuda_narrow_global_id(
; CHECK: call i64 @__spoke_cuda_narrow_global_offset(
; CHECK-LABEL: define ptx_kernel void @kernel_usual(
; CHECK: ; variants: narrow narrow@8 narrow@24 usual{{$}}
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %width_at = getelementptr i8, ptr %arguments, i64 8
  %width = load i64, ptr %width_at
  %seed_at = getelementptr i8, ptr %arguments, i64 16
  %seed = load i64, ptr %seed_at
  %divisor_at = getelementptr i8, ptr %arguments, i64 24
  %divisor = load i64, ptr %divisor_at
  %id = call i64 @__spoke_global_id(i32 0)
  %offset = call i64 @__spoke_global_offset(i32 0)
  %place = add i64 %id, %offset
  %row = udiv i64 %place, %divisor
  %index = mul i64 %row, %width
  %at = getelementptr i64, ptr %data, i64 %index
  %hash = mul i64 %id, %seed
  store volatile i64 %hash, ptr %at
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
declare i64 @__spoke_global_offset(i32) memory(none)
