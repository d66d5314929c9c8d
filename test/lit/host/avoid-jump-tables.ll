; RUN: spoke-opt -p host-avoid-jump-tables %s | FileCheck %s
; CHECK: attributes #0 = { "no-jump-tables"="true" }
define void @kernel(ptr %data) {
  ret void
}
