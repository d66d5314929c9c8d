; DEFINE: %{lower} = spoke-opt --lower=cuda --kind=single_task
; DEFINE: %{code} = grep -v -e '^$' -e 'inline asm'

; What serves sm_50 among all architectures is what it gets alone: with common instructions, and
; with one that later GPUs have a form of their own for.
; RUN: %{lower} --set=cuda-archs=50 %s | %{code} > %t.alone
; RUN: %{lower} --set=cuda-archs=all %s | sed -n '/image: ptx sm_50/,$p' | %{code} | diff - %t.alone
; RUN: sed 's/llvm.maxnum/llvm.maximum/' %s > %t.ll
; RUN: %{lower} --set=cuda-archs=50 %t.ll | %{code} > %t.alone
; RUN: %{lower} --set=cuda-archs=all %t.ll | sed -n '/image: ptx sm_50/,$p' | %{code} | diff - %t.alone
; RUN: FileCheck %s < %t.alone

; CHECK: .version 6.3
; CHECK-NOT: max.NaN
; CHECK: st.global
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %value = load float, ptr %data
  %larger = call float @llvm.maxnum.f32(float %value, float 1.0)
  %stored = load half, ptr %data
  %wide = fpext half %stored to float
  %sum = fadd float %larger, %wide
  %narrow = fptrunc float %sum to half
  store half %narrow, ptr %data
  ret void
}
