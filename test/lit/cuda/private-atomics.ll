; RUN: spoke-opt --cpu=sm_90 -p cuda-atomics %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @kernel(
; CHECK-NOT: {{ atomic|cmpxchg|fence}}
; CHECK: cmpxchg ptr %data
define void @kernel(ptr %data, i64 %index) {
  %own = alloca [4 x i32]
  %at = getelementptr i32, ptr %own, i64 %index
  store atomic i32 1, ptr %at release, align 4
  %old = atomicrmw add ptr %at, i32 1 acq_rel
  %swap = cmpxchg ptr %at, i32 2, i32 %old monotonic monotonic
  %now = load atomic i32, ptr %at acquire, align 4
  %shared = cmpxchg ptr %data, i32 0, i32 %now monotonic monotonic
  ret void
}
