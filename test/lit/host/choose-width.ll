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
