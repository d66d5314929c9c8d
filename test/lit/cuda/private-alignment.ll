; RUN: spoke-opt -p cuda-private-alignment %s | FileCheck %s

; CHECK-LABEL: @array(
; CHECK: store double 0.0{{.*}}, ptr addrspace(5) %own, align 16
; CHECK: store double 0.0{{.*}}, ptr addrspace(5) %second, align 8
; CHECK: load double, ptr addrspace(5) %third, align 16
; CHECK: load double, ptr addrspace(5) %any, align 8
define void @array(i64 %index) {
  %array = alloca [4 x double], align 16
  %own = addrspacecast ptr %array to ptr addrspace(5)
  store double 0.0, ptr addrspace(5) %own, align 8
  %second = getelementptr double, ptr addrspace(5) %own, i64 1
  store double 0.0, ptr addrspace(5) %second, align 8
  %third = getelementptr double, ptr addrspace(5) %own, i64 2
  %x = load double, ptr addrspace(5) %third, align 8
  %any = getelementptr double, ptr addrspace(5) %own, i64 %index
  %y = load double, ptr addrspace(5) %any, align 8
  ret void
}
