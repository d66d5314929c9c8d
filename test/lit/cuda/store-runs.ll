; RUN: split-file %s %t
; RUN: spoke-opt -p cuda-entry-points --kind=range %t/members.ll | FileCheck %s
; RUN: spoke-opt --lower=opencl --kind=range %t/members.ll | grep -e 'kernel void' -e '[(]global any_' \
; RUN:   | FileCheck %s --check-prefix=OPENCL
; RUN: sed 's/; HERE/load i8, ptr %%data/' %t/members.ll \
; RUN:   | spoke-opt -p cuda-entry-points --kind=range | FileCheck %s --check-prefix=APART

; CHECK-LABEL: define ptx_kernel void @item_x4(
; CHECK: store i16 1, ptr
; CHECK-NEXT: store i8 2, ptr
; CHECK-NEXT: store i16 1, ptr
; CHECK-NEXT: store i8 2, ptr

; OPENCL-LABEL: kernel void item_folded(
; OPENCL-COUNT-5: {{any_ushort \*.*[[:space:]]+.*any_uchar \*}}

; A load may want what the first store left.
; APART-LABEL: define ptx_kernel void @item_x4(
; APART-COUNT-4: store i16 1, ptr
; APART-COUNT-4: load i8, ptr
; APART-COUNT-4: store i8 2, ptr

;--- members.ll
define void @item(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  %first = getelementptr [2 x i16], ptr %data, i64 %id
  store i16 1, ptr %first
  ; HERE
  %second = getelementptr i8, ptr %first, i64 2
  store i8 2, ptr %second
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
