; Each level calls the one below four times, so @level7 is 16,384 copies of @leaf.
;
; DEFINE: %{choose} = spoke-opt -p choose-inlining
; RUN: %{choose} %s | FileCheck %s --check-prefix=BOUNDED
; RUN: %{choose} -p always-inline %s | wc -l | xargs test 40000 -gt

; With half as many it fits.
; RUN: sed '/; the second half$/d' %s | %{choose} | FileCheck %s --check-prefix=WHOLE

; What only a kernel can answer, or only a caller can remove, is inlined at any price.
; RUN: sed 's/llvm.sideeffect/__spoke_work_group_barrier/' %s | %{choose} \
; RUN:   | FileCheck %s --check-prefix=WHOLE
; RUN: sed 's/@llvm.sideeffect()$/%%at()/' %s | %{choose} | FileCheck %s --check-prefix=WHOLE
; RUN: sed 's/llvm.sideeffect/undefined/' %s | %{choose} | FileCheck %s --check-prefix=WHOLE

; WHOLE: = { alwaysinline
; WHOLE-NOT: noinline

; Short functions, and those with few copies, are still inlined.
; BOUNDED: define internal void @leaf(ptr %at) [[INLINED:#[0-9]+]]
; BOUNDED: define internal void @level1(ptr %at) [[INLINED]]
; BOUNDED: define internal void @level{{[2-6]}}(ptr %at) [[APART:#[1-9]]]
; BOUNDED: define internal void @level7(ptr %at) [[INLINED]]
; BOUNDED-DAG: [[INLINED]] = { alwaysinline }
; BOUNDED-DAG: [[APART]] = { noinline }

define internal void @leaf(ptr %at) {
  store volatile i32 1, ptr %at
  store volatile i32 2, ptr %at
  call void @llvm.sideeffect()
  ret void
}

define internal void @level1(ptr %at) {
  call void @leaf(ptr %at)
  call void @leaf(ptr %at)
  call void @leaf(ptr %at)
  call void @leaf(ptr %at)
  ret void
}

define internal void @level2(ptr %at) {
  call void @level1(ptr %at)
  call void @level1(ptr %at)
  call void @level1(ptr %at)
  call void @level1(ptr %at)
  ret void
}

define internal void @level3(ptr %at) {
  call void @level2(ptr %at)
  call void @level2(ptr %at)
  call void @level2(ptr %at)
  call void @level2(ptr %at)
  ret void
}

define internal void @level4(ptr %at) {
  call void @level3(ptr %at)
  call void @level3(ptr %at)
  call void @level3(ptr %at)
  call void @level3(ptr %at)
  ret void
}

define internal void @level5(ptr %at) {
  call void @level4(ptr %at)
  call void @level4(ptr %at)
  call void @level4(ptr %at)
  call void @level4(ptr %at)
  ret void
}

define internal void @level6(ptr %at) {
  call void @level5(ptr %at)
  call void @level5(ptr %at)
  call void @level5(ptr %at)
  call void @level5(ptr %at)
  ret void
}

define internal void @level7(ptr %at) {
  call void @level6(ptr %at)
  call void @level6(ptr %at)
  call void @level6(ptr %at) ; the second half
  call void @level6(ptr %at) ; the second half
  ret void
}

define void @kernel(ptr %arguments) {
  call void @level7(ptr %arguments)
  ret void
}

declare void @llvm.sideeffect() nounwind
