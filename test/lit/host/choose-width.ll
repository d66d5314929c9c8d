; RUN: split-file %s %t
; DEFINE: %{choose} = spoke-opt --kind=nd_range -p host-copy-for-packs -p host-choose-width
; DEFINE: %{values} = awk -f %t/values.awk -v n
; RUN: %{values}=8 | %{choose} - | FileCheck %s -DLANES=16
; RUN: %{values}=20 | %{choose} - | FileCheck %s -DLANES=8
; RUN: %{values}=20 | %{choose} --sub-group-size=16 - | FileCheck %s -DLANES=16
; CHECK: "spoke-lanes"="[[LANES]]"

;--- values.awk
# A kernel that holds n doubles at once.
BEGIN {
  print "declare i64 @__spoke_global_id(i32) memory(none)"
  print "define void @kernel(ptr %a) {"
  print "  %i = call i64 @__spoke_global_id(i32 0)"
  print "  %p = getelementptr double, ptr %a, i64 %i"
  for (k = 0; k < n; ++k) print "  %x" k " = load double, ptr %p"
  for (k = 0; k < n; ++k) print "  store double %x" k ", ptr %p"
  print "  ret void"
  print "}"
}
