; RUN: spoke-opt -p host-link-math %s | FileCheck %s --implicit-check-not=target-cpu \
; RUN:   --implicit-check-not=__spoke_log_f32
; RUN: not spoke-opt -p host-link-math --set resources=%t.none %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MISSING
; MISSING: cannot read '{{.*}}host_math.bc'
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The library has rsqrt, and leaves tan to glibc. The user's own function keeps its attributes.
; CHECK-DAG: define void @kernel(ptr %data) {
; CHECK-DAG: define internal float @own(float %x) [[OWN:#[0-9]+]]
; CHECK-DAG: define internal {{.*}}float @__spoke_rsqrt_f32({{.*}} [[LINKED:#[0-9]+]]
; CHECK-DAG: declare float @__spoke_tan_f32(float)
; CHECK-DAG: attributes [[OWN]] = { noinline }
; CHECK-DAG: attributes [[LINKED]] = { alwaysinline
define void @kernel(ptr %data) {
  %x = load float, ptr %data
  %root = call float @__spoke_rsqrt_f32(float %x)
  %result = call float @own(float %root)
  store float %result, ptr %data
  ret void
}
define internal float @own(float %x) noinline {
  %tangent = call float @__spoke_tan_f32(float %x)
  ret float %tangent
}
declare float @__spoke_rsqrt_f32(float)
declare float @__spoke_tan_f32(float)
