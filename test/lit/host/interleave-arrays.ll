; RUN: spoke-opt -p host-interleave-arrays %s | FileCheck %s
; RUN: spoke-opt -p host-interleave-arrays -p host-widen %s | FileCheck %s --check-prefix=WIDE
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Element k of a lane lies at 4 * (8 * k + lane), so an access with a uniform k is one block.
; CHECK-LABEL: @indexed(
; CHECK: [[ALL:%.*]] = alloca [320 x i8], align 64, !spoke.pack
; CHECK-NOT: {{alloca|lifetime}}
; CHECK: [[BYTES:%.*]] = mul i64 %k, 4
; CHECK: [[OFFSET:%.*]] = add i64 0, [[BYTES]]
; CHECK: [[ROW:%.*]] = mul i64 [[OFFSET]], 8
; CHECK: [[LANE:%.*]] = call i64 @__spoke_lane_in_pack()
; CHECK: [[COLUMN:%.*]] = mul i64 [[LANE]], 4
; CHECK: [[SUM:%.*]] = add i64 [[ROW]], [[COLUMN]]
; CHECK: [[PLACE:%.*]] = getelementptr i8, ptr [[ALL]], i64 [[SUM]]
; CHECK: store volatile float 1.0{{.*}}, ptr [[PLACE]], align 4
; CHECK: load i32, ptr {{.*}}, align 4
; CHECK-NOT: lifetime
; WIDE-LABEL: @indexed(
; WIDE: alloca [320 x i8], align 64
; WIDE: load{{.*}}<8 x i32>
define void @indexed(ptr %data) #0 {
  %array = alloca [10 x float], align 16
  call void @llvm.lifetime.start.p0(ptr %array)
  %k = load i64, ptr %data
  %element = getelementptr float, ptr %array, i64 %k
  store volatile float 1.0, ptr %element
  %first = load i32, ptr %array, align 16
  store i32 %first, ptr %data
  call void @llvm.lifetime.end.p0(ptr %array)
  ret void
}

; CHECK-LABEL: @filled(
; CHECK: !spoke.pack
; CHECK-NOT: memset
; CHECK: store i32 16843009, ptr
; CHECK: icmp eq i64 {{.*}}, 6
; CHECK-NOT: memset
; WIDE-LABEL: @filled(
define void @filled(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  call void @llvm.memset.p0.i64(ptr align 4 %array, i8 1, i64 24, i1 false)
  %first = load i32, ptr %array
  store i32 %first, ptr %data
  ret void
}

; All that follow keep their layout.

; CHECK-LABEL: @scalar_form(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @scalar_form(ptr %data) {
  %array = alloca [10 x i32], align 4
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @address_is_stored(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @address_is_stored(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  store ptr %array, ptr %data
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @address_is_passed(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @address_is_passed(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  call void @use(ptr %array)
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @address_of_an_element_is_compared(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @address_of_an_element_is_compared(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  %end = getelementptr i32, ptr %array, i64 10
  %same = icmp eq ptr %end, %data
  store i1 %same, ptr %data
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @two_sizes(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @two_sizes(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  store i8 1, ptr %array
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @size_is_no_power_of_two(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @size_is_no_power_of_two(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  store i24 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @access_may_straddle_elements(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @access_may_straddle_elements(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  %between = getelementptr i8, ptr %array, i64 2
  store i32 2, ptr %between, align 2
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @access_understates_its_alignment(
; CHECK: alloca [320 x i8]
define void @access_understates_its_alignment(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  store i32 2, ptr %array, align 1
  ret void
}

; CHECK-LABEL: @copied_in(
; CHECK: alloca [320 x i8]
; CHECK-NOT: memcpy
; CHECK: ret void
define void @copied_in(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %array, ptr %data, i64 40, i1 false)
  %x = load i32, ptr %array
  store i32 %x, ptr %data
  ret void
}

; CHECK-LABEL: @copy_ends_within_an_element(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @copy_ends_within_an_element(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %array, ptr %data, i64 38, i1 false)
  %x = load i32, ptr %array
  store i32 %x, ptr %data
  ret void
}

; CHECK-LABEL: @array_is_less_aligned_than_its_accesses(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @array_is_less_aligned_than_its_accesses(ptr %data) #0 {
  %array = alloca [10 x i32], align 2
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @copied(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @copied(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr %data, ptr %array, i64 40, i1 false)
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @only_filled(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @only_filled(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  call void @llvm.memset.p0.i64(ptr align 4 %array, i8 0, i64 40, i1 false)
  ret void
}

; CHECK-LABEL: @fill_of_unknown_length(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @fill_of_unknown_length(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  %bytes = load i64, ptr %data
  call void @llvm.memset.p0.i64(ptr align 4 %array, i8 0, i64 %bytes, i1 false)
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @fill_with_unknown_byte(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @fill_with_unknown_byte(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  %byte = load i8, ptr %data
  call void @llvm.memset.p0.i64(ptr align 4 %array, i8 %byte, i64 40, i1 false)
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @fill_ends_within_an_element(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @fill_ends_within_an_element(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  call void @llvm.memset.p0.i64(ptr align 4 %array, i8 0, i64 6, i1 false)
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @fill_may_start_within_an_element(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @fill_may_start_within_an_element(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  call void @llvm.memset.p0.i64(ptr align 2 %array, i8 0, i64 8, i1 false)
  store i32 1, ptr %array, align 4
  ret void
}

; CHECK-LABEL: @fill_of_nothing(
; CHECK-NEXT: %array = alloca [10 x i32]
define void @fill_of_nothing(ptr %data) #0 {
  %array = alloca [10 x i32], align 4
  call void @llvm.memset.p0.i64(ptr align 4 %array, i8 0, i64 0, i1 false)
  store i32 1, ptr %array, align 4
  ret void
}

declare void @use(ptr)
attributes #0 = { "spoke-lanes"="8" }
