; A kernel that can tell the size of its sub-groups gets the largest that the host lists.
; RUN: split-file %s %t
; DEFINE: %{packs} = spoke-opt -p host-prepare -p host-copy-for-packs
; RUN: %{packs} %t/asks.ll | FileCheck %s -DLANES=32
; RUN: %{packs} --sub-group-size=8 %t/asks.ll | FileCheck %s -DLANES=8
; RUN: %{packs} --kind=range %t/asks.ll | FileCheck %s -DLANES=16
; RUN: %{packs} %t/waits.ll | FileCheck %s -DLANES=32
; RUN: %{packs} %t/volatile.ll | FileCheck %s -DLANES=32
; RUN: %{packs} %t/shares-out.ll | FileCheck %s -DLANES=16
; RUN: %{packs} --scratch-slot-bytes=4 %t/collective.ll | FileCheck %s -DLANES=16
; CHECK-NOT: call {{.*}} @__spoke_at_any_width
; CHECK: "spoke-lanes"="[[LANES]]"

; The other targets do without the hint.
; RUN: spoke-opt --lower=opencl %t/shares-out.ll | FileCheck %s --check-prefix=OPENCL
; OPENCL: any_uint *)v{{[0-9]+}} = (uint)1UL;

;--- asks.ll
; The one call also serves the kernel's own question.
define void @kernel(ptr %data) {
  %lane = call i32 @__spoke_lane_id()
  %share = call i32 @__spoke_at_any_width(i32 %lane)
  %both = add i32 %lane, %share
  store i32 %both, ptr %data
  ret void
}
declare i32 @__spoke_lane_id()
declare i32 @__spoke_at_any_width(i32)

;--- waits.ll
define void @kernel(ptr %data) {
  call void @__spoke_sub_group_barrier()
  ret void
}
declare void @__spoke_sub_group_barrier()

;--- volatile.ll
define void @kernel(ptr %data) {
  %slots = call ptr @__spoke_local_memory()
  store volatile i32 1, ptr %slots
  ret void
}
declare ptr @__spoke_local_memory()

;--- shares-out.ll
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %width = call i32 @__spoke_sub_group_width()
  %step = call i32 @__spoke_at_any_width(i32 %width)
  store i32 %step, ptr %data
  ret void
}
declare i32 @__spoke_sub_group_width()
declare i32 @__spoke_at_any_width(i32)

;--- collective.ll
; A work-group's collective shuffles only on a GPU.
define void @kernel(ptr %data) {
  %is_cpu = call i1 @__spoke_items_share_thread()
  br i1 %is_cpu, label %done, label %shuffles
shuffles:
  %other = call i32 @__spoke_shuffle(i32 1, i32 0)
  store i32 %other, ptr %data
  br label %done
done:
  ret void
}
declare i1 @__spoke_items_share_thread()
declare i32 @__spoke_shuffle(i32, i32)
