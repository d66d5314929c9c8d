; RUN: spoke-opt --lower=opencl %s > %t
; RUN: FileCheck %s < %t
; RUN: sed '/^.. image/d' %t > %t.cl
; RUN: clang -fsyntax-only -w -target spir64 -cl-std=CL3.0 -DSPOKE_DEVICE_SCOPE -DSPOKE_SEQ_CST %t.cl
; RUN: clang -fsyntax-only -w -target nvptx64 -cl-std=CL1.2 -DSPOKE_NVIDIA -Dasm=__asm__ %t.cl
; RUN: not clang -fsyntax-only -w -target spir64 -cl-std=CL1.2 %t.cl 2>&1 | FileCheck %s --check-prefix=WEAK

; WEAK: this_device_has_no_fence_of_device_scope

; CHECK: #pragma OPENCL FP_CONTRACT OFF
; CHECK-LABEL: kernel void item(
; CHECK: LOAD(ATOM(global, uint, v{{[0-9]+}}), memory_scope_device);
; CHECK-NEXT: DEVICE_FENCE(memory_order_acq_rel);
; CHECK: UPDATE(atomic_fetch_min_explicit, atomic_min, ATOM(global, int, {{.*}}, memory_scope_work_group);
; CHECK: SWAP(
; CHECK: NEGATE(
; CHECK: = (char)v{{[0-9]+}} / (char)(uchar)253UL;
; CHECK: MULTIPLY_ADD(
; CHECK-NEXT: = v{{[0-9]+}} * v{{[0-9]+}};
; CHECK: STORE(ATOM(global, uint,
; CHECK: *(global any_float_at16 *)
; CHECK: *(global any_float *)
; CHECK: image: spirv
define void @item(ptr %arguments) {
  %at = load ptr, ptr %arguments
  %seen = load atomic i32, ptr %at acquire, align 4
  %least = atomicrmw min ptr %at, i32 %seen syncscope("workgroup") monotonic
  %pair = cmpxchg ptr %at, i32 %least, i32 1 monotonic monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  %negated = sub i32 0, %old
  %shifted = ashr i32 %negated, 3
  %byte = trunc i32 %shifted to i8
  %third = sdiv i8 %byte, -3
  %x = sitofp i8 %third to float
  %fused = call float @llvm.fmuladd.f32(float %x, float %x, float 1.0)
  %product = fmul float %fused, %x
  store atomic float %product, ptr %at monotonic, align 4
  store float %x, ptr %at, align 32
  %next = getelementptr float, ptr %at, i64 1
  store float %fused, ptr %next, align 4
  ret void
}
