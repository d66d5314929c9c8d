; RUN: spoke-opt -p host-widen %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; A full pack that fills a line passes the cache by, if the launch is large.
; CHECK-LABEL: define void @output(
; CHECK: call i1 @__spoke_outgrows_cache(i64 4)
; CHECK: store volatile <16 x i32> {{.*}}, align 64, !nontemporal
; CHECK: @llvm.masked.store
define void @output(ptr %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %out = load ptr, ptr %arguments
  %p = getelementptr i32, ptr %out, i64 %i
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @output_is_read(
; CHECK-NOT: !nontemporal
define void @output_is_read(ptr %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %out = load ptr, ptr %arguments
  %p = getelementptr i32, ptr %out, i64 %i
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  ret void
}

; Such stores are not ordered with others.
; CHECK-LABEL: define void @output_is_published(
; CHECK-NOT: !nontemporal
define void @output_is_published(ptr %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %out = load ptr, ptr %arguments
  %p = getelementptr i32, ptr %out, i64 %i
  store i32 1, ptr %p
  fence release
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
attributes #0 = { "spoke-lanes"="16" }
