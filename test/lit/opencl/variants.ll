; RUN: split-file %s %t
; DEFINE: %{lower} = spoke-opt --lower=opencl
; DEFINE: %{none} = not grep 'ifdef SPOKE_VARIANTS'

; RUN: %{lower} --kind=range %t/scale.ll > %t.out
; RUN: FileCheck %s --check-prefix=FOUR < %t.out
; RUN: sed '/^.. image/d' %t.out > %t.cl
; RUN: clang -fsyntax-only -w -target nvptx64 -cl-std=CL1.2 -DSPOKE_GPU -DSPOKE_VARIANTS %t.cl
; FOUR: variants: offset0 size0 w0 | folded narrow folded@0 size0 w0
; FOUR: kernel void item(
; FOUR: #ifdef SPOKE_VARIANTS
; FOUR-NEXT: kernel void item_folded(
; FOUR-NOT: get_local_size
; FOUR-COUNT-4: = *(global any_float *)
; FOUR-COUNT-4: *(global any_float *)v{{[0-9]+}} =
; FOUR: #endif
; FOUR-NEXT: image: spirv , variants: offset0 size0 w0 {{$}}

; A single task, a kernel that requires its groups' size, and one whose items may wait for others.
; RUN: %{lower} --kind=single_task %t/scale.ll | %{none}
; RUN: %{lower} --work-group-size=256 %t/scale.ll | %{none}
; RUN: sed 's/load float/load volatile float/' %t/scale.ll | %{lower} --kind=range | %{none}

; RUN: %{lower} %t/sum.ll | FileCheck %s --check-prefix=AHEAD
; AHEAD: variants: w0 w16 w8 | usual narrow narrow@8 w0 w16 w8
; AHEAD: kernel void item_usual(
; AHEAD-COUNT-8: = *(global any_float *)

; Only a sum with a constant is sure not to be subnormal.
; RUN: %{lower} %t/roots.ll | FileCheck %s --check-prefix=ROOTS
; ROOTS: kernel void item(
; ROOTS: = normal_rsqrt(
; ROOTS: = rsqrt(

;--- scale.ll
define void @item(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  %offset = call i64 @__spoke_global_offset(i32 0)
  %index = add i64 %id, %offset
  %place = getelementptr float, ptr %data, i64 %index
  %value = load float, ptr %place
  %twice = fmul float %value, 2.0
  store float %twice, ptr %place
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none) nounwind willreturn speculatable
declare i64 @__spoke_global_offset(i32) memory(none) nounwind willreturn speculatable

;--- sum.ll
define void @item(ptr noalias readonly %arguments) {
start:
  %data = load ptr, ptr %arguments
  %second = getelementptr i8, ptr %arguments, i64 8
  %end = load i64, ptr %second
  %third = getelementptr i8, ptr %arguments, i64 16
  %step = load i64, ptr %third
  %id = call i64 @__spoke_global_id(i32 0)
  br label %round
round:
  %k = phi i64 [ %id, %start ], [ %next, %round ]
  %sum = phi float [ 0.0, %start ], [ %more, %round ]
  %place = getelementptr float, ptr %data, i64 %k
  %value = load float, ptr %place
  %more = fadd float %sum, %value
  %next = add i64 %k, %step
  %stays = icmp ult i64 %next, %end
  br i1 %stays, label %round, label %done
done:
  store float %more, ptr %data
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none) nounwind willreturn speculatable

;--- roots.ll
define void @item(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %value = load float, ptr %data
  %sum = fadd float %value, 0.5
  %first = call float @__spoke_rsqrt_f32(float %sum)
  %second = call float @__spoke_rsqrt_f32(float %first)
  store float %second, ptr %data
  ret void
}
declare float @__spoke_rsqrt_f32(float) memory(none)
