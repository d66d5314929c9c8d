; RUN: spoke-opt -p resolve-print-buffer --object-bytes=12 %s | FileCheck %s

; CHECK-LABEL: @prints(ptr align 8 dereferenceable(24) %arguments)
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr inbounds i8, ptr %arguments, i32 16
; CHECK-NEXT: [[BUFFER:%.*]] = load ptr, ptr [[FIELD]], align 8
; CHECK-NEXT: store i32 1, ptr [[BUFFER]]
define void @prints(ptr %arguments) {
  %buffer = call ptr @__spoke_print_buffer()
  store i32 1, ptr %buffer
  ret void
}

; The target will read the field, whatever the optimiser has found.
; CHECK-LABEL: @traps(ptr align 8 dereferenceable(24) %arguments) {
; CHECK-NEXT: call void @llvm.trap()
define void @traps(ptr readnone %arguments) memory(inaccessiblemem: write) {
  call void @llvm.trap()
  unreachable
}

; CHECK-LABEL: @asserts(
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr inbounds i8, ptr %arguments, i32 16
; CHECK-NEXT: [[BUFFER:%.*]] = load ptr, ptr [[FIELD]], align 8
; CHECK-NEXT: store i32 1, ptr [[BUFFER]]
define void @asserts(ptr %arguments) {
  %buffer = call ptr @__spoke_failure_buffer()
  store i32 1, ptr %buffer
  call void @llvm.trap()
  unreachable
}

; CHECK-LABEL: @prints_and_asserts(
; CHECK-COUNT-2: getelementptr inbounds i8, ptr %arguments, i32 16
define void @prints_and_asserts(ptr %arguments) {
  %output = call ptr @__spoke_print_buffer()
  %failures = call ptr @__spoke_failure_buffer()
  store ptr %output, ptr %failures
  call void @llvm.trap()
  unreachable
}

; A root group's barrier looks for failures only where there can be some.
; CHECK-LABEL: @watches_for_failures(ptr %arguments)
; CHECK-NOT: load
; CHECK: ret i32 0
define i32 @watches_for_failures(ptr %arguments) {
  %buffer = call ptr @__spoke_failure_buffer()
  %has_none = icmp eq ptr %buffer, null
  br i1 %has_none, label %none, label %some
some:
  %count = load i32, ptr %buffer
  ret i32 %count
none:
  ret i32 0
}

define void @does_neither(ptr %arguments) {
  ret void
}

; CHECK: ; prints: arguments 24,
; CHECK-NEXT: prints true, can fail false
; CHECK-NEXT: hidden field at 16: kind 0, bytes 8
; CHECK-NEXT: ; traps: arguments 24,
; CHECK-NEXT: prints false, can fail true
; CHECK-NEXT: hidden field at 16: kind 0, bytes 8
; CHECK-NEXT: ; asserts: arguments 24,
; CHECK-NEXT: prints false, can fail true
; CHECK-NEXT: hidden field at 16: kind 0, bytes 8
; CHECK-NEXT: ; prints_and_asserts: arguments 24,
; CHECK-NEXT: prints true, can fail true
; CHECK-NEXT: hidden field at 16: kind 0, bytes 8
; CHECK-NEXT: ; watches_for_failures: arguments 12,
; CHECK-NEXT: ; does_neither: arguments 12,
; CHECK-NOT: hidden field

declare ptr @__spoke_print_buffer()
declare ptr @__spoke_failure_buffer()
