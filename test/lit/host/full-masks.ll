; RUN: spoke-opt -p host-masked-accesses %s | FileCheck %s
; RUN: sed 's/"+avx2"/"+avx512f"/' %s | spoke-opt -p host-masked-accesses \
; RUN:   | FileCheck %s --check-prefix=AVX512 --implicit-check-not='br i1'
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; One test serves both accesses, and the full pack has no blend.
; CHECK-LABEL: @one_mask(
; CHECK: [[FULL:%.*]] = icmp eq i8 %bits, -1
; CHECK-NEXT: br i1 [[FULL]], label %[[ALL:[.a-z0-9]+]], label %[[SOME:[.a-z0-9]+]],
; CHECK: {{^}}[[ALL]]:
; CHECK-NEXT: masked.load{{.*}}splat (i1 true)
; CHECK-NEXT: [[SUM:%.*]] = add
; CHECK-NEXT: masked.store{{.*}}splat (i1 true)
; CHECK-NEXT: br label
; CHECK: {{^}}[[SOME]]:
; CHECK-NOT: br i1
; CHECK: %kept = select
; CHECK: phi <8 x i32> [ %kept, %[[SOME]] ], [ [[SUM]], %[[ALL]] ]
; AVX512-LABEL: @one_mask(
define <8 x i32> @one_mask(ptr %from, ptr %to, i8 %bits, <8 x i32> %old) #0 {
  %mask = bitcast i8 %bits to <8 x i1>
  %read = call <8 x i32> @llvm.masked.load(ptr align 4 %from, <8 x i1> %mask, <8 x i32> poison)
  %sum = add <8 x i32> %read, %old
  call void @llvm.masked.store(<8 x i32> %sum, ptr align 4 %to, <8 x i1> %mask)
  %kept = select <8 x i1> %mask, <8 x i32> %sum, <8 x i32> %old
  ret <8 x i32> %kept
}

; An access under another mask is not copied, and has its own test.
; CHECK-LABEL: @two_masks(
; CHECK: icmp eq i8 %bits, -1
; CHECK: icmp eq i8 %other_bits, -1
; CHECK: icmp eq i8 %bits, -1
define void @two_masks(ptr %from, ptr %to, i8 %bits, i8 %other_bits) #0 {
  %mask = bitcast i8 %bits to <8 x i1>
  %other = bitcast i8 %other_bits to <8 x i1>
  %read = call <8 x i32> @llvm.masked.load(ptr align 4 %from, <8 x i1> %mask, <8 x i32> poison)
  call void @llvm.masked.store(<8 x i32> zeroinitializer, ptr align 4 %from, <8 x i1> %other)
  call void @llvm.masked.store(<8 x i32> %read, ptr align 4 %to, <8 x i1> %mask)
  ret void
}

attributes #0 = { "target-features"="+avx2" }
