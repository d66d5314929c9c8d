; RUN: spoke-opt -p host-ask-for-sanitizers %s | FileCheck %s --check-prefix=NONE
; RUN: spoke-opt -p host-ask-for-sanitizers --set address-sanitizer=true %s \
; RUN:   | FileCheck %s -DKIND=address
; RUN: spoke-opt -p host-ask-for-sanitizers --set thread-sanitizer=true %s \
; RUN:   | FileCheck %s -DKIND=thread

; NONE: define void @kernel() {
; NONE-NOT: sanitize_

; CHECK: define void @kernel() #0 {
; CHECK: define internal void @helper() #0 {
; CHECK: declare void @elsewhere(){{$}}
; CHECK: attributes #0 = { sanitize_[[KIND]] }
define void @kernel() {
  call void @helper()
  ret void
}
define internal void @helper() {
  call void @elsewhere()
  ret void
}
declare void @elsewhere()
