; DEFINE: %{lower} = spoke-opt --lower=cuda --kind=range
; DEFINE: %{check} = FileCheck %s --implicit-check-not=image: --implicit-check-not=griddepcontrol
; RUN: %{lower} --set=cuda-archs=all %s | %{check} --check-prefix=ALL
; RUN: %{lower} --set=cuda-archs=60,80 %s | %{check} --check-prefix=LISTED
; RUN: %{lower} --set=cuda-archs=none %s | count 0
; RUN: %{lower} %s | FileCheck %s
; RUN: %{lower} %s | grep -E 'entry|(ld|st).global' | FileCheck %s --check-prefix=ORDER

; A kernel with no atomic update gains nothing from an image for sm_60, nor one with no PTX of the
; user's from one for sm_80, unless the user names them.
; ALL: image: ptx sm_90, variants: narrow x4 ungrouped waits{{$}}
; ALL: .entry kernel(
; ALL: griddepcontrol.wait;
; ALL: .entry kernel_x4(
; ALL: griddepcontrol.wait;
; ALL: image: ptx sm_70, variants: narrow x4 ungrouped{{$}}
; ALL: .version 6.3
; ALL: image: ptx sm_50, variants: narrow x4 ungrouped{{$}}
; ALL: .version 6.3
; ALL: .target sm_50

; LISTED: image: ptx sm_80,
; LISTED: image: ptx sm_60,

; CHECK-LABEL: .entry kernel(
; CHECK-NOT: {{call|\.local}}
; CHECK: ld.global
; CHECK: st.global

; ORDER: .entry kernel_x4(
; ORDER-NEXT: ld.global
; ORDER-NEXT: ld.global
; ORDER-NEXT: ld.global
; ORDER-NEXT: ld.global
; ORDER-NEXT: st.global
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  %at = getelementptr float, ptr %data, i64 %id
  %old = load float, ptr %at
  %new = fneg float %old
  store float %new, ptr %at
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
