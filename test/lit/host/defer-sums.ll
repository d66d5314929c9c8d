; RUN: spoke-opt -p host-defer-sums %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @sum(
; CHECK: call void @__spoke_add_later(ptr %bins, i64 3, i32 4)
define void @sum(ptr %arguments) {
  %bins = load ptr, ptr %arguments
  %old = atomicrmw add ptr %bins, i32 3 monotonic
  ret void
}

; CHECK-LABEL: define void @difference(
; CHECK: call void @__spoke_add_later(ptr %bins, i64 -3, i32 8)
define void @difference(ptr %arguments) {
  %bins = load ptr, ptr %arguments
  %old = atomicrmw sub ptr %bins, i64 3 monotonic
  ret void
}

; CHECK-LABEL: define void @result_is_used(
; CHECK: atomicrmw
define void @result_is_used(ptr %arguments) {
  %bins = load ptr, ptr %arguments
  %old = atomicrmw add ptr %bins, i32 3 monotonic
  %own = alloca i32
  store i32 %old, ptr %own
  ret void
}

; CHECK-LABEL: define void @releases(
; CHECK: atomicrmw
define void @releases(ptr %arguments) {
  %bins = load ptr, ptr %arguments
  %old = atomicrmw add ptr %bins, i32 3 release
  ret void
}

; CHECK-LABEL: define void @would_round_otherwise(
; CHECK: atomicrmw
define void @would_round_otherwise(ptr %arguments) {
  %bins = load ptr, ptr %arguments
  %old = atomicrmw fadd ptr %bins, float 1.0 monotonic
  ret void
}

; CHECK-LABEL: define void @may_be_read_later(
; CHECK: atomicrmw
define void @may_be_read_later(ptr %arguments) {
  %bins = load ptr, ptr %arguments
  %old = atomicrmw add ptr %bins, i32 3 monotonic
  %x = load i32, ptr @data
  ret void
}

; CHECK-LABEL: define void @may_be_waited_for(
; CHECK: atomicrmw
define void @may_be_waited_for(ptr %arguments) {
  %bins = load ptr, ptr %arguments
  %old = atomicrmw add ptr %bins, i32 3 monotonic
  fence release
  ret void
}

@data = external global i32
