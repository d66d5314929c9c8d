; RUN: spoke-opt -p opencl-wrapping-steps %s | FileCheck %s

; CHECK-LABEL: @hidden(
; CHECK: [[ONES:%.*]] = sub i64 %{{.*}}, 1
; CHECK: [[MASKED:%.*]] = and i64 %half_step, [[ONES]]
; CHECK-NEXT: %loses_bits = ashr i64 [[MASKED]], 32
; CHECK: [[MASKED:%.*]] = and i16 %short, %
; CHECK-NEXT: %wraps_early = sext i16 [[MASKED]] to i32
; CHECK: [[MASKED:%.*]] = and i32 %hash, %
; CHECK-NEXT: %wraps_at_once = sext i32 [[MASKED]] to i64
define void @hidden(i64 %first) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %half_step = shl i64 %id, 31
  %loses_bits = ashr i64 %half_step, 32
  %short = trunc i64 %id to i16
  %wraps_early = sext i16 %short to i32
  %sum = add i64 %id, %first
  %int = trunc i64 %sum to i32
  %hash = mul i32 %int, 1000003
  %wraps_at_once = sext i32 %hash to i64
  ret void
}

; The driver would keep adding to a real number, which stops growing at 2^27.
; CHECK-LABEL: @to_a_real_number(
; CHECK: [[MASKED:%.*]] = and i64 %place, %
; CHECK-NEXT: %real = uitofp i64 [[MASKED]] to float
; CHECK-NEXT: %common = uitofp i64 %pitch to float
define void @to_a_real_number(i64 %pitch) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %place = mul i64 %id, %pitch
  %real = uitofp i64 %place to float
  %common = uitofp i64 %pitch to float
  ret void
}

; CHECK-LABEL: @falling(
; CHECK: [[MASKED:%.*]] = and i32 %down, %
; CHECK-NEXT: %number = sext i32 [[MASKED]] to i64
; CHECK-NEXT: %index = sext i32 %down to i64
define void @falling(ptr addrspace(1) %data, i32 %last) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %int = trunc i64 %id to i32
  %down = sub i32 %last, %int
  %number = sext i32 %down to i64
  %index = sext i32 %down to i64
  %element = getelementptr i64, ptr addrspace(1) %data, i64 %index
  store i64 %number, ptr addrspace(1) %element
  ret void
}

; CHECK-LABEL: @rising_past_the_largest_int(
; CHECK: [[INDEX:%.*]] = sext i32 %far to i64
; CHECK: [[MASKED:%.*]] = and i32 %far, %
; CHECK-NEXT: %both = sext i32 [[MASKED]] to i64
; CHECK-NEXT: getelementptr i64, ptr addrspace(1) %data, i64 [[INDEX]]
; CHECK-NEXT: store i64 %both
; CHECK: %near_number = sext i32 %near to i64
; CHECK: %signed_number = sext i32 %signed to i64
define void @rising_past_the_largest_int(ptr addrspace(1) %data, i32 %first) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %int = trunc i64 %id to i32
  %far = add i32 %int, 2147483647
  %both = sext i32 %far to i64
  %element = getelementptr i64, ptr addrspace(1) %data, i64 %both
  store i64 %both, ptr addrspace(1) %element
  %near = add i32 %int, 9
  %near_number = sext i32 %near to i64
  store i64 %near_number, ptr addrspace(1) %data
  %signed = add nsw i32 %int, %first
  %signed_number = sext i32 %signed to i64
  store i64 %signed_number, ptr addrspace(1) %data
  ret void
}

; CHECK-LABEL: @indices_and_loaded_numbers(
; CHECK-NOT: and i
; CHECK: ret void
define void @indices_and_loaded_numbers(ptr addrspace(1) %data, i32 %width) {
  %x = call i64 @_Z13get_global_idj(i32 0)
  %raised = shl i64 %x, 32
  %as_int = ashr i64 %raised, 32
  %int = trunc i64 %x to i32
  %fourth = mul i32 %int, 4
  %index = sext i32 %fourth to i64
  %row = mul i32 %int, %width
  %row_index = sext i32 %row to i64
  %element = getelementptr i16, ptr addrspace(1) %data, i64 %index
  %loaded = load i16, ptr addrspace(1) %element
  %wide = sext i16 %loaded to i32
  ret void
}

declare i64 @_Z12get_local_idj(i32)
declare i64 @_Z13get_global_idj(i32)

; CHECK-LABEL: @compared(
; CHECK: [[MASKED:%.*]] = and i32 %high, %
; CHECK-NEXT: %wraps_soon = icmp sgt i32 [[MASKED]], %bound
; CHECK: [[MASKED:%.*]] = and i8 %byte, %
; CHECK-NEXT: %is_narrow = icmp ult i8 %small_bound, [[MASKED]]
; CHECK-NEXT: %is_a_guard = icmp slt i32 %int, %bound
; CHECK-NEXT: %is_equal = icmp eq i32 %high, %bound
define void @compared(i32 %bound, i8 %small_bound) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %int = trunc i64 %id to i32
  %byte = trunc i64 %id to i8
  %high = shl i32 %int, 25
  %wraps_soon = icmp sgt i32 %high, %bound
  %is_narrow = icmp ult i8 %small_bound, %byte
  %is_a_guard = icmp slt i32 %int, %bound
  %is_equal = icmp eq i32 %high, %bound
  ret void
}

; CHECK-LABEL: @shifted_by_a_variable(
; CHECK: [[MASKED:%.*]] = and i32 %shifted, %
; CHECK-NEXT: %real = uitofp i32 [[MASKED]] to double
; CHECK-NEXT: %bit = shl i32 %count, %int
; CHECK-NEXT: %has_no_step = uitofp i32 %bit to double
define void @shifted_by_a_variable(i32 %count) {
  %id = call i64 @_Z12get_local_idj(i32 0)
  %int = trunc i64 %id to i32
  %shifted = shl i32 %int, %count
  %real = uitofp i32 %shifted to double
  %bit = shl i32 %count, %int
  %has_no_step = uitofp i32 %bit to double
  ret void
}
