; RUN: spoke-opt -p opencl-spirv-shifts %s | FileCheck %s
; RUN: spoke-opt --lower=opencl --kind=single_task %s | FileCheck %s --check-prefix=SOURCE

; CHECK-LABEL: @item(
; CHECK: call {{.*}}get_num_groups
; CHECK: [[FIELD:%.*]] = ashr i32 %word, 24
; CHECK: call i32 @llvm.umin.i32(i32 [[FIELD]],
; An index stays in view.
; CHECK-NEXT: %index = ashr i64 %long, 32
; SOURCE: [[FIELD:v[0-9]+]] = (int)v{{[0-9]+}} >> (int)(uint)24UL;
; SOURCE-NEXT: [[FIELD]] = PINNED([[FIELD]], (uint)LASTING_ONES);
; SOURCE-NOT: PINNED
; SOURCE: image: spirv
define void @item(ptr %arguments) {
  %table = load ptr, ptr %arguments
  %word = load volatile i32, ptr %table
  %long = load volatile i64, ptr %table
  %low = and i32 %word, 255
  %short = and i64 %long, 65535
  %high = ashr i32 %word, 24
  %index = ashr i64 %long, 32
  %place = getelementptr i32, ptr %table, i64 %index
  store volatile i32 %low, ptr %place
  store volatile i32 %high, ptr %place
  store volatile i64 %short, ptr %place
  ret void
}

; CHECK-LABEL: @beside_a_small_mask(
; CHECK-NOT: umin
; CHECK: ret i32
define internal i32 @beside_a_small_mask(i32 %word) {
  %low = and i32 %word, 31
  %high = ashr i32 %word, 24
  %both = add i32 %low, %high
  ret i32 %both
}
