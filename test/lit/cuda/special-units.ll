; RUN: spoke-opt -p cuda-special-units %s | FileCheck %s

; CHECK-LABEL: @halves(
; CHECK-COUNT-6: load <2 x half>
; CHECK-COUNT-4: load float
; CHECK: @llvm.nvvm.mma.m16n8k16.row.col.f32.f32(
; CHECK-COUNT-4: store float
; CHECK: ret i1 true
define i1 @halves(ptr %factors, ptr %sums) {
  %has = call i1 @__spoke_has_special_units()
  call void @__spoke_multiply_tiles(i32 0, i32 2, ptr %factors, ptr %sums)
  ret i1 %has
}

; CHECK-LABEL: @shallow_bytes(
; CHECK: @llvm.nvvm.mma.m16n8k16.row.col.s8.u8(
define void @shallow_bytes(ptr %factors, ptr %sums) {
  call void @__spoke_multiply_tiles(i32 5, i32 1, ptr %factors, ptr %sums)
  ret void
}

; CHECK-LABEL: @turned(
; CHECK: [[LINE:%.*]] = addrspacecast ptr %line to ptr addrspace(3)
; CHECK: @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x4.trans.b16.p3(ptr addrspace(3) [[LINE]])
; CHECK-COUNT-4: store i32
define void @turned(ptr %line, ptr %words) {
  call void @__spoke_load_tiles(ptr %line, i1 true, ptr %words)
  ret void
}

declare i1 @__spoke_has_special_units()
declare void @__spoke_multiply_tiles(i32, i32, ptr, ptr)
declare void @__spoke_load_tiles(ptr, i1, ptr)
