; Kernels that need several passes to agree.
; RUN: split-file %s %t
; DEFINE: %{forms} = spoke-opt --cpu=x86-64 --sub-group-size=8 -p resolve-print-buffer \
; DEFINE:   -p host-prepare -p host-copy-for-packs -p host-interleave-arrays -p host-widen \
; DEFINE:   -p host-split-at-barriers
; DEFINE: %{lower} = spoke-opt -p resolve-print-buffer --lower=host \
; DEFINE:   --set host-triple=x86_64-unknown-linux-gnu
; IMAGE: // image: host x86_64-unknown-linux-gnu

; RUN: %{forms} %t/assert.ll | FileCheck %s --check-prefix=ASSERT
; RUN: %{lower} --set optimization-level=0 %t/assert.ll | FileCheck %s --check-prefix=IMAGE
; RUN: %{lower} --set optimization-level=2 --sub-group-size=32 %t/assert.ll \
; RUN:   | FileCheck %s --check-prefix=IMAGE

; RUN: %{forms} --kind=range -p host-variants %t/large.ll | FileCheck %s --check-prefix=LARGE

; RUN: %{forms} -p 'default<O2>' %t/pointer.ll | FileCheck %s --check-prefix=POINTER
; RUN: %{lower} --set optimization-level=2 %t/pointer.ll | FileCheck %s --check-prefix=IMAGE

; RUN: %{lower} --set optimization-level=2 %t/unknown-size.ll | FileCheck %s --check-prefix=IMAGE

;--- assert.ll
; The lanes that fail stay off after the barrier, so the mask is in the frame, as its bits.
; ASSERT-LABEL: define void @assert_before_a_barrier.packs(
; ASSERT-DAG: call void @__spoke_trap(ptr
; ASSERT-DAG: store i8 {{%.*}}, ptr
; ASSERT-DAG: call void @__spoke_suspend(i32 4)
; ASSERT-DAG: [[BITS:%[0-9]+]] = load i8, ptr
; ASSERT-DAG: [[ON:%[0-9]+]] = bitcast i8 [[BITS]] to <8 x i1>
; ASSERT-DAG: @llvm.masked.store{{.*}}, <8 x i1> [[ON]])
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @assert_before_a_barrier(ptr %a) {
entry:
  %i = call i64 @__spoke_local_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %holds = icmp sge i32 %x, 0
  br i1 %holds, label %goes_on, label %fails
fails:
  call void @llvm.trap()
  unreachable
goes_on:
  call void @__spoke_work_group_barrier()
  store i32 1000, ptr %p
  ret void
}
declare i64 @__spoke_local_id(i32) memory(none)
declare void @__spoke_work_group_barrier() convergent

;--- large.ll
; One work-item's array fits the stack, and a pack's does not.
; LARGE: _avx2_x8, i32 5, i32 8, i64 131200, i64 0 }
; LARGE-SAME: _baseline_x1, i32 0, i32 1, i64 0, i64 0 }
; LARGE-NOT: alloca
; LARGE: call ptr @__spoke_host_frame(
; LARGE-NOT: alloca
; LARGE: define internal i32 @large_private_array_in_range_kernel_baseline_x1(
; LARGE: alloca [4096 x i32]
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @large_private_array_in_range_kernel(ptr %a) {
  %own = alloca [4096 x i32]
  %i = call i64 @__spoke_global_id(i32 0)
  %k = and i64 %i, 4095
  %element = getelementptr i32, ptr %own, i64 %k
  store volatile i32 1, ptr %element
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)

;--- pointer.ll
; Both arrays move into the frame, which gives the compared addresses one base.
; POINTER-LABEL: define void @compiler_crash_private_array_pointer_with_barrier.packs(
; POINTER-NOT: icmp {{.*}} <8 x ptr>
; POINTER: @llvm.arithmetic.fence
; POINTER-NOT: icmp {{.*}} <8 x ptr>
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @compiler_crash_private_array_pointer_with_barrier(ptr %a) {
  %array = alloca [12 x i32]
  %single = alloca i32
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  call void @__spoke_work_group_barrier()
  %k = load i64, ptr %p
  %element = getelementptr inbounds i32, ptr %array, i64 %k
  %same = icmp eq ptr %element, %single
  %flag = zext i1 %same to i64
  store i64 %flag, ptr %p
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
declare void @__spoke_work_group_barrier() convergent

;--- unknown-size.ll
; The code generator gets a store of unknown size before a copy of a vector.
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define void @store_of_unknown_size(ptr noalias readonly align 8 dereferenceable(16) %a) {
entry:
  %id = call i64 @__spoke_global_id(i32 0)
  %in = load ptr, ptr %a
  %offset = mul i64 %id, 24
  %from = getelementptr inbounds nuw i8, ptr %in, i64 %offset
  %kept = load i64, ptr %from
  %scratch = call ptr @__spoke_own_scratch(i64 8)
  %size = call i64 @__spoke_local_size(i32 0)
  call void @__spoke_work_group_barrier()
  br label %test
test:
  %k = phi i64 [ 1, %entry ], [ %next, %clear ]
  %more = icmp ult i64 %k, %size
  br i1 %more, label %clear, label %done
clear:
  %slot = getelementptr inbounds nuw i64, ptr %scratch, i64 %k
  store i64 0, ptr %slot
  %next = add i64 %k, 1
  br label %test
done:
  %up = shl i64 %kept, 48
  %low = ashr exact i64 %up, 48
  %sum = add i64 %low, 37
  %second = getelementptr inbounds nuw i8, ptr %a, i64 8
  %out = load ptr, ptr %second
  %to = getelementptr inbounds nuw i64, ptr %out, i64 %id
  store i64 %sum, ptr %to
  ret void
}
declare i64 @__spoke_global_id(i32) nounwind willreturn memory(none)
declare i64 @__spoke_local_size(i32) nounwind willreturn memory(none)
declare ptr @__spoke_own_scratch(i64) convergent nounwind
declare void @__spoke_work_group_barrier() convergent nounwind
