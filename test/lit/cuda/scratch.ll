; DEFINE: %{enter} = spoke-opt -p cuda-entry-points
; RUN: %{enter} --scratch-slot-bytes=4 %s | FileCheck %s
; RUN: sed '/; in the loop$/d' %s | %{enter} --scratch-slot-bytes=4 \
; RUN:   | FileCheck %s --check-prefix=ROUND

; The collectives share one memory if their own would be large, or a release cannot be traced.
; RUN: %{enter} --scratch-slot-bytes=32 %s | FileCheck %s --check-prefix=SHARED -DBYTES=1056
; RUN: %{enter} --scratch-slot-bytes=40 %s | FileCheck %s --check-prefix=SHARED -DBYTES=1344
; RUN: sed 's/scratch(ptr %%second)/scratch(ptr %%arguments)/' %s \
; RUN:   | %{enter} --scratch-slot-bytes=4 | FileCheck %s --check-prefix=SHARED -DBYTES=144

; 33 slots, rounded up to 16 bytes, for each collective and for the common memory.
; CHECK: @kernel_scratch = internal addrspace(3) global [432 x i8] undef, align 128
; CHECK: [[FIRST:%.*]] = getelementptr {{.*}}@kernel_scratch to ptr), i64 144
; CHECK-NEXT: store i32 1, ptr [[FIRST]]
; CHECK-NEXT: call void @__spoke_cuda_work_group_barrier(
; CHECK-NEXT: store i32 2, ptr addrspacecast (ptr addrspace(3) @kernel_scratch to ptr)
; CHECK: [[SECOND:%.*]] = getelementptr {{.*}}@kernel_scratch to ptr), i64 288
; CHECK-NEXT: store i32 3, ptr [[SECOND]]
; CHECK-NEXT: call void @__spoke_cuda_work_group_barrier(
; CHECK-NEXT: %more = load volatile
; CHECK-NEXT: call void @__spoke_cuda_work_group_barrier(
; CHECK-NEXT: br i1 %more

; With no other barrier on its way round, the release is one.
; ROUND: store i32 1,
; ROUND-NEXT: call void @__spoke_cuda_work_group_barrier(
; ROUND-NEXT: store i32 2,
; ROUND: store i32 3,
; ROUND-NEXT: call void @__spoke_cuda_work_group_barrier(
; ROUND-NEXT: call void @__spoke_cuda_work_group_barrier(
; ROUND-NEXT: %more = load volatile

; SHARED: @kernel_scratch = internal addrspace(3) global {{\[}}[[BYTES]] x i8]
; SHARED: store i32 1, ptr addrspacecast (ptr addrspace(3) @kernel_scratch to ptr)
; SHARED-NEXT: call void @__spoke_cuda_work_group_barrier(
; SHARED-NEXT: call void @__spoke_cuda_work_group_barrier(
; SHARED: store i32 3, ptr addrspacecast (ptr addrspace(3) @kernel_scratch to ptr)
; SHARED-NEXT: call void @__spoke_cuda_work_group_barrier(
; SHARED-NEXT: call void @__spoke_cuda_work_group_barrier(
define void @kernel(ptr %arguments) {
  %first = call ptr @__spoke_own_scratch(i64 4)
  store i32 1, ptr %first
  call void @__spoke_work_group_barrier()
  call void @__spoke_release_scratch(ptr %first)
  %common = call ptr @__spoke_group_scratch(i64 4)
  store i32 2, ptr %common
  br label %loop
loop:
  %second = call ptr @__spoke_own_scratch(i64 4)
  store i32 3, ptr %second
  call void @__spoke_work_group_barrier()
  call void @__spoke_release_scratch(ptr %second)
  %more = load volatile i1, ptr %arguments
  call void @__spoke_work_group_barrier() ; in the loop
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare ptr @__spoke_own_scratch(i64) convergent
declare ptr @__spoke_group_scratch(i64)
declare void @__spoke_release_scratch(ptr) convergent
declare void @__spoke_work_group_barrier() convergent
