; RUN: spoke-opt -p require-declared-aspects %s | FileCheck %s
; RUN: spoke-opt -p require-declared-aspects -p always-inline -p resolve-intrinsics %s \
; RUN:   | FileCheck %s --check-prefix=FACTS

; One call for each bit, behind the variables.
; CHECK-LABEL: define internal void @declares(
; CHECK-NEXT: alloca
; CHECK-NEXT: call void @__spoke_requires_aspect(i32 0)
; CHECK-NEXT: call void @__spoke_requires_aspect(i32 7)
; CHECK-NEXT: call void @__spoke_requires_aspect(i32 63)
; CHECK-NEXT: ret void
define internal void @declares() alwaysinline "spoke-aspects"="9223372036854775937" {
  %variable = alloca i32
  ret void
}

; CHECK-LABEL: define void @calls_it(
; CHECK-NEXT: call void @declares()
; CHECK-NEXT: ret void
; FACTS: ; calls_it: {{.*}} aspects [0, 7, 63]
define void @calls_it(ptr %arguments) {
  call void @declares()
  ret void
}

; The file that defines a function makes its calls.
; CHECK-LABEL: define void @calls_another_file(
; CHECK-NEXT: call void @elsewhere()
; CHECK-NEXT: ret void
; FACTS: ; calls_another_file: {{.*}} aspects []
define void @calls_another_file(ptr %arguments) "spoke-aspects"="0" {
  call void @elsewhere()
  ret void
}

; CHECK: declare void @elsewhere()
declare void @elsewhere() "spoke-aspects"="2"
