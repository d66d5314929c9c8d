; RUN: spoke-opt -p host-link-loops %s | FileCheck %s --implicit-check-not=target-cpu \
; RUN:   --implicit-check-not=__spoke_run_groups
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Only what is called is linked, and only that is to be inlined.
; CHECK: define i64 @entry(ptr %pack) {
; CHECK: define internal {{.*}}i64 @__spoke_host_global_id({{.*}} [[LINKED:#[0-9]+]]
; CHECK: attributes [[LINKED]] = { alwaysinline
define i64 @entry(ptr %pack) {
  %id = call i64 @__spoke_host_global_id(ptr %pack, i32 0)
  ret i64 %id
}
declare i64 @__spoke_host_global_id(ptr, i32)
