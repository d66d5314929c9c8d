; RUN: split-file %s %t
; RUN: spoke-opt -p host-prepare %t/constants.ll | FileCheck %s -DWIDTH=32
; RUN: spoke-opt -p host-prepare --sub-group-size=8 %t/constants.ll | FileCheck %s -DWIDTH=8
; RUN: spoke-opt -p resolve-print-buffer -p host-prepare %t/trap.ll \
; RUN:   | FileCheck %s --check-prefix=TRAP

; The last sub-group may be short, so its size is no constant.
; CHECK: store i32 [[WIDTH]], ptr %data
; CHECK-NEXT: store i1 true, ptr %data
; CHECK-NEXT: %size = call i32 @__spoke_sub_group_size()
; CHECK-NEXT: [[SCRATCH:%.*]] = call ptr @__spoke_group_scratch(i64 4)
; CHECK-NEXT: store i32 %size, ptr [[SCRATCH]]
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK-NEXT: call void @__asan_poison_memory_region(ptr %data, i64 32)
; CHECK-NEXT: ret void
;--- constants.ll
define void @kernel(ptr %data) {
  %width = call i32 @__spoke_sub_group_width()
  store i32 %width, ptr %data
  %shares = call i1 @__spoke_items_share_thread()
  store i1 %shares, ptr %data
  %size = call i32 @__spoke_sub_group_size()
  %scratch = call ptr @__spoke_own_scratch(i64 4)
  store i32 %size, ptr %scratch
  call void @__spoke_release_scratch(ptr %scratch)
  call void @__spoke_red_zone(ptr %data, i64 32)
  ret void
}
declare i32 @__spoke_sub_group_width()
declare i32 @__spoke_sub_group_size()
declare i1 @__spoke_items_share_thread()
declare ptr @__spoke_own_scratch(i64)
declare void @__spoke_release_scratch(ptr)
declare void @__spoke_red_zone(ptr, i64)

; A work-item that fails ends there, and the kernel may return after all.
; TRAP: define void @kernel(ptr align 8 dereferenceable(72) %data) [[RETURNS:#[0-9]+]] {
; TRAP-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr %data, i64 64
; TRAP-NEXT: [[HEADER:%.*]] = load ptr, ptr [[FIELD]]
; TRAP-NEXT: [[COUNT:%.*]] = getelementptr i8, ptr [[HEADER]], i64 12
; TRAP-NEXT: call void @__spoke_trap(ptr [[COUNT]])
; TRAP-NEXT: ret void
; TRAP-NEXT: }
; TRAP: attributes [[RETURNS]] = { "spoke-scratch-bytes"="0" }
;--- trap.ll
define void @kernel(ptr %data) noreturn memory(inaccessiblemem: write) {
  call void @llvm.trap()
  store i32 1, ptr %data
  unreachable
}
