; RUN: spoke-opt -p cuda-entry-points --kind=nd_range %s | FileCheck %s
; A guard that reads the kernel's data cannot be asked ahead.
; RUN: sed 's/^\(  .count = load i64, ptr .\)field/\1data/' %s \
; RUN:   | spoke-opt -p cuda-entry-points --kind=nd_range | not grep x4

; CHECK-LABEL: define ptx_kernel void @kernel_x4(
; CHECK-NOT: br i1
; CHECK-COUNT-4: icmp uge i64
; CHECK: br i1
; CHECK-COUNT-4: load float
; CHECK-COUNT-4: fdiv float
; CHECK-COUNT-4: call void @kernel_item
define void @kernel(ptr %arguments) {
entry:
  %data = load ptr, ptr %arguments
  %field = getelementptr inbounds i8, ptr %arguments, i64 8
  %count = load i64, ptr %field
  %id = call i64 @__spoke_global_id(i32 0)
  %is_beyond = icmp uge i64 %id, %count
  br i1 %is_beyond, label %end, label %work
work:
  %at = getelementptr float, ptr %data, i64 %id
  %old = load float, ptr %at
  %new = fdiv float 1.0, %old
  store float %new, ptr %at
  br label %end
end:
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
