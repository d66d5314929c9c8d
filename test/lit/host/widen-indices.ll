; RUN: spoke-opt -p host-widen %s | FileCheck %s
; Indices that are neighbours unless they wrap, or only as it turns out. A test at run time chooses
; between a block and a scatter. widen-values.ll has what the tests give.
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @extended(
; CHECK-NOT: icmp ne <8 x
; CHECK: br i1
; CHECK: @llvm.masked.store
; CHECK: @llvm.masked.scatter
define void @extended(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = trunc i64 %i to i32
  %j = sext i32 %n to i64
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; The lanes span more than the type, so the two ends do not answer for the rest.
; CHECK-LABEL: define void @too_narrow_for_its_stride(
; CHECK-NOT: br i1
; CHECK: @llvm.masked.scatter
define void @too_narrow_for_its_stride(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = trunc i64 %i to i8
  %m = mul i8 %n, 40
  %j = zext i8 %m to i64
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @masked(
; CHECK-NOT: icmp ne <8 x
; CHECK: br i1
; CHECK: @llvm.masked.store
; CHECK: @llvm.masked.scatter
define void @masked(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = and i64 %i, 255
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @mask_is_shorter_than_a_pack(
; CHECK: icmp ne <8 x i64>
; CHECK: br i1
; CHECK: @llvm.masked.store
; CHECK: @llvm.masked.scatter
define void @mask_is_shorter_than_a_pack(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = and i64 %i, 3
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @mask_has_a_hole(
; CHECK: icmp ne <8 x i64>
; CHECK: br i1
; CHECK: @llvm.masked.store
; CHECK: @llvm.masked.scatter
define void @mask_has_a_hole(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = and i64 %i, 247
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @shifted_by_a_whole_pack(
; CHECK-NOT: icmp ne <8 x
; CHECK: br i1
; CHECK: store i32 1
; CHECK: @llvm.masked.scatter
define void @shifted_by_a_whole_pack(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = lshr i64 %i, 3
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @shifted_by_less(
; CHECK: icmp ne <8 x i64>
; CHECK: br i1
; CHECK: @llvm.masked.store
; CHECK: @llvm.masked.scatter
define void @shifted_by_less(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = lshr i64 %i, 2
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @disjoint_or_adds(
; CHECK-NOT: br i1
; CHECK: @llvm.masked.store.v8i32
; CHECK-NEXT: ret void
define void @disjoint_or_adds(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = or disjoint i64 %i, 4096
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @plain_or_does_not(
; CHECK: icmp ne <8 x i64>
; CHECK: br i1
; CHECK: @llvm.masked.store
; CHECK: @llvm.masked.scatter
define void @plain_or_does_not(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = or i64 %i, 4096
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @uniform_choice_of_equal_strides(
; CHECK-NOT: br i1
; CHECK: @llvm.masked.store.v8i32
; CHECK-NEXT: ret void
define void @uniform_choice_of_equal_strides(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %c = load i1, ptr %a
  %k = add i64 %i, 100
  %j = select i1 %c, i64 %i, i64 %k
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @uniform_choice_of_unequal_strides(
; CHECK: icmp ne <8 x i64>
; CHECK: br i1
; CHECK: @llvm.masked.store
; CHECK: @llvm.masked.scatter
define void @uniform_choice_of_unequal_strides(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %c = load i1, ptr %a
  %k = shl i64 %i, 1
  %j = select i1 %c, i64 %i, i64 %k
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; Lanes that are off have no say.
; CHECK-LABEL: define void @clamped(
; CHECK: [[J:%.*]] = call <8 x i64> @llvm.umin
; CHECK: icmp ne <8 x i64>
; CHECK: and i8
; CHECK: br i1
; CHECK: @llvm.masked.store
; CHECK: @llvm.masked.scatter
define void @clamped(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = call i64 @llvm.umin.i64(i64 %i, i64 99)
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; Neighbours in 32 bits are none once the extension has parted them.
; CHECK-LABEL: define void @clamped_in_32_bits(
; CHECK: icmp ne <8 x i32>
; CHECK: icmp ult i32 {{.*}}, 2147483640
; CHECK: br i1
; CHECK: @llvm.masked.store
; CHECK: @llvm.masked.scatter
define void @clamped_in_32_bits(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = trunc i64 %i to i32
  %m = call i32 @llvm.smin.i32(i32 %n, i32 99)
  %j = sext i32 %m to i64
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @clamped_index_of_larger_elements(
; CHECK-NOT: br i1
; CHECK: @llvm.masked.scatter
define void @clamped_index_of_larger_elements(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = call i64 @llvm.umin.i64(i64 %i, i64 99)
  %p = getelementptr i64, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; The address extends it, unseen.
; CHECK-LABEL: define void @narrow_index_of_an_address(
; CHECK-NOT: br i1
; CHECK: @llvm.masked.scatter
define void @narrow_index_of_an_address(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = trunc i64 %i to i8
  %p = getelementptr i32, ptr %a, i8 %j
  store i32 1, ptr %p
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
attributes #0 = { "spoke-lanes"="8" }
