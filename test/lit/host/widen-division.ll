; RUN: spoke-opt -p host-widen %s | FileCheck %s
; widen-values.ll has the quotients themselves.
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Lanes that are off cannot trap in floating point.
; CHECK-LABEL: define void @signed_words(
; CHECK-NOT: select
; CHECK: sitofp <8 x i32> {{.*}} to <8 x double>
; CHECK-NEXT: fdiv <8 x double>
; CHECK-NEXT: fptosi
define void @signed_words(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = sdiv i32 1000, %x
  store i32 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @unsigned_remainder(
; CHECK: uitofp <8 x i32>
; CHECK-NEXT: fdiv <8 x double>
; CHECK-NEXT: fptoui
; CHECK-NEXT: mul <8 x i32>
; CHECK-NEXT: sub <8 x i32>
define void @unsigned_remainder(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = urem i32 1000, %x
  store i32 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @words_by_a_constant(
; CHECK-NOT: fdiv
; CHECK: sdiv <8 x i32> {{.*}}, splat (i32 7)
define void @words_by_a_constant(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %y = sdiv i32 %x, 7
  store i32 %y, ptr %p
  ret void
}

; Doubles serve only if every operand is small and not negative.
; CHECK-LABEL: define void @longs(
; CHECK: select <8 x i1> {{.*}}, <8 x i64> splat (i64 1)
; CHECK: icmp ugt <8 x i64> {{.*}}, splat (i64 2147483647)
; CHECK: br i1
; CHECK: fdiv <8 x double>
; CHECK: sdiv <8 x i64> splat (i64 1000),
define void @longs(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  %x = load i64, ptr %p
  %y = sdiv i64 1000, %x
  store i64 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @longs_by_a_constant(
; CHECK: br i1
; CHECK: udiv <8 x i32> {{.*}}, splat (i32 7)
; CHECK: udiv <8 x i64> {{.*}}, splat (i64 7)
define void @longs_by_a_constant(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  %x = load i64, ptr %p
  %y = udiv i64 %x, 7
  store i64 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @uniform(
; CHECK-NOT: fdiv
; CHECK: sdiv i32 1000,
; CHECK-NOT: fdiv
define void @uniform(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %a
  %y = sdiv i32 1000, %x
  store i32 %y, ptr %p
  ret void
}

; The two ends answer for the pack. They may be off, so their quotients need not be exact.
; CHECK-LABEL: define void @row_of_a_flat_id(
; CHECK-COUNT-2: udiv i64 %
; CHECK: br i1
; CHECK: udiv <8 x i64>
define void @row_of_a_flat_id(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  %width = load i64, ptr %a
  %y = udiv exact i64 %i, %width
  store i64 %y, ptr %p
  ret void
}

; An end that is off might be the lowest number, and the divisor -1.
; CHECK-LABEL: define void @signed_ends_do_not_trap(
; CHECK: [[POSITIVE:%.*]] = icmp sgt i64 {{.*}}, 0
; CHECK: [[WIDTH:%.*]] = select i1 [[POSITIVE]], i64 {{.*}}, i64 1
; CHECK-COUNT-2: sdiv i64 {{.*}}, [[WIDTH]]
define void @signed_ends_do_not_trap(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  %width = load i64, ptr %a
  %y = sdiv i64 %i, %width
  store i64 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @divisor_is_shorter_than_a_pack(
; CHECK-NOT: udiv i64
; CHECK: udiv <8 x i32>
define void @divisor_is_shorter_than_a_pack(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  %y = udiv i64 %i, 7
  store i64 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @dividend_has_a_longer_stride(
; CHECK-NOT: urem i64
; CHECK: urem <8 x i64>
define void @dividend_has_a_longer_stride(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  %width = load i64, ptr %a
  %j = mul i64 %i, 3
  %y = urem i64 %j, %width
  store i64 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @divisor_differs_between_lanes(
; CHECK-NOT: udiv i64
; CHECK: udiv <8 x i64>
define void @divisor_differs_between_lanes(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  %j = add i64 %i, 100
  %y = udiv i64 %j, %i
  store i64 %y, ptr %p
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
attributes #0 = { "spoke-lanes"="8" }
