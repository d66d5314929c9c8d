; RUN: split-file %s %t
; DEFINE: %{choose} = spoke-opt --kind=nd_range -p host-copy-for-packs -p host-choose-width
; DEFINE: %{values} = awk -f %t/values.awk -v n
; RUN: %{values}=8 | %{choose} - | FileCheck %s -DLANES=16
; RUN: %{values}=20 | %{choose} - | FileCheck %s --check-prefix=BOTH
; RUN: %{values}=20 | %{choose} --sub-group-size=16 - | FileCheck %s -DLANES=16
; CHECK-NOT: spoke-for-wide-registers
; CHECK: "spoke-lanes"="[[LANES]]"
; CHECK-NOT: spoke-lanes
; BOTH: { "spoke-lanes"="8" }
; BOTH: { "spoke-for-wide-registers" "spoke-lanes"="16" }

; Each instruction set gets its own.
; RUN: %{values}=20 | %{choose} -p host-widen -p host-variants - | FileCheck %s --check-prefix=SETS
; SETS: @kernel_avx512_x16, {{.*}} @kernel_avx2_x8, {{.*}} @kernel_baseline_x1,

; A filter along each item's row gets eight lanes, but not a plain sum.
; RUN: %{choose} %t/filter.ll | FileCheck %s -DLANES=8
; RUN: sed 's/fadd float %%decayed/fadd float %%before/' %t/filter.ll | %{choose} - \
; RUN:   | FileCheck %s -DLANES=16

;--- filter.ll
target triple = "x86_64-unknown-linux-gnu"
declare i64 @__spoke_global_id(i32) memory(none)
define void @kernel(ptr %a) {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %row = getelementptr [2048 x float], ptr %a, i64 %i
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %before = phi float [ 0.0, %entry ], [ %after, %loop ]
  %p = getelementptr float, ptr %row, i64 %k
  %x = load float, ptr %p
  %decayed = fmul float %before, 0.5
  %after = fadd float %decayed, %x
  store float %after, ptr %p
  %next = add i64 %k, 1
  %more = icmp ult i64 %next, 2048
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- values.awk
# A kernel that holds n doubles at once.
BEGIN {
  print "target triple = \"x86_64-unknown-linux-gnu\""
  print "declare i64 @__spoke_global_id(i32) memory(none)"
  print "define void @kernel(ptr %a) {"
  print "  %i = call i64 @__spoke_global_id(i32 0)"
  print "  %p = getelementptr double, ptr %a, i64 %i"
  for (k = 0; k < n; ++k) print "  %x" k " = load double, ptr %p"
  for (k = 0; k < n; ++k) print "  store double %x" k ", ptr %p"
  print "  ret void"
  print "}"
}
