; RUN: spoke-opt -p opencl-expand-atomics %s | FileCheck %s

; CHECK-LABEL: @ordered(
; CHECK-NEXT: load atomic i32, ptr %at syncscope("device") monotonic
; CHECK-NEXT: bitcast
; CHECK-NEXT: fence syncscope("device") acq_rel
; CHECK-NEXT: fence syncscope("workgroup") seq_cst
; CHECK-NEXT: ptrtoint
; CHECK-NEXT: store atomic i64 {{.*}} syncscope("workgroup") monotonic
; CHECK-NEXT: fence syncscope("workgroup") seq_cst
define float @ordered(ptr %at) {
  %value = load atomic float, ptr %at acquire, align 4
  store atomic ptr %at, ptr %at syncscope("subgroup") seq_cst, align 8
  ret float %value
}

; CHECK-LABEL: @relaxed(
; CHECK-NOT: fence
; CHECK: atomicrmw add
; CHECK-NEXT: load volatile i8
; CHECK: cmpxchg ptr %at, i64
; CHECK: cmpxchg ptr %at, i32
; CHECK-NOT: fence
define void @relaxed(ptr %at) {
  %count = atomicrmw add ptr %at, i32 1 monotonic
  %flag = load atomic i8, ptr %at monotonic, align 1
  %link = cmpxchg ptr %at, ptr null, ptr %at monotonic monotonic
  %sum = atomicrmw fadd ptr %at, float 1.0 monotonic
  ret void
}
