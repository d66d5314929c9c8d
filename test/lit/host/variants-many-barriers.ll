; Code must not grow with the square of the barriers.
; RUN: split-file %s %t
; DEFINE: %{repeat} = awk -f %S/repeat.awk -v times
; DEFINE: %{variants} = spoke-opt --set optimization-level=2 -p host-split-at-barriers \
; DEFINE:   -p host-variants
; DEFINE: %{check} = FileCheck %s --implicit-check-not='call i32 @__spoke_run_round' \
; DEFINE:   --implicit-check-not='call void @step' --check-prefix

; With no triple there is one variant. Up to 24 regions get a loop each, around their own steps.
; RUN: %{repeat}=23 %t/straight.ll | %{variants} | %{check}=SEPARATE
; SEPARATE-COUNT-24: call i32 @__spoke_run_round
; SEPARATE-COUNT-23: call void @step

; RUN: %{repeat}=24 %t/straight.ll | %{variants} | %{check}=SHARED
; SHARED: call i32 @__spoke_run_round
; SHARED-COUNT-24: call void @step

; Where each barrier may be skipped, a region reaches all later code. That is copied while short.
; RUN: %{repeat}=3 %t/skipped.ll | %{variants} | %{check}=SHORT
; SHORT-COUNT-4: call i32 @__spoke_run_round
; SHORT-COUNT-9: call void @step

; RUN: %{repeat}=20 %t/skipped.ll | sed '/call void @step/{p;p;p;p;p;p;p;p;p}' \
; RUN:   | %{variants} | %{check}=LONG
; LONG: call i32 @__spoke_run_round
; LONG-COUNT-200: call void @step

;--- straight.ll
define void @k(ptr %arguments) {
  ; from here
  call void @__spoke_work_group_barrier()
  call void @step()
  ; repeat
  ret void
}
declare void @step()
declare void @__spoke_work_group_barrier() convergent

;--- skipped.ll
define void @k(ptr %arguments) {
  %waits = load i1, ptr %arguments
  ; from here
  br i1 %waits, label %waitNTH, label %onNTH
waitNTH:
  call void @__spoke_work_group_barrier()
  br label %onNTH
onNTH:
  call void @step()
  ; repeat
  ret void
}
declare void @step()
declare void @__spoke_work_group_barrier() convergent
