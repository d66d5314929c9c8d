; RUN: spoke-opt -p host-widen %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Lanes that are off get a harmless argument. A uniform call stays scalar.
; CHECK-LABEL: define void @math(
; CHECK: call float @__spoke_sin_f32(float
; CHECK: select <8 x i1> {{.*}}, <8 x float> splat (float 5.000000e-01)
; CHECK: [[X:%.*]] = select <8 x i1> {{.*}}, <8 x float> splat (float 5.000000e-01)
; CHECK: call <8 x float> @__spoke_pow_f32.8(<8 x float> {{%.*}}, <8 x float> [[X]])
define void @math(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr float, ptr %a, i64 %i
  %scale = load float, ptr %a
  %sine = call float @__spoke_sin_f32(float %scale)
  %x = load float, ptr %p
  %y = call float @__spoke_pow_f32(float %x, float %sine)
  store float %y, ptr %p
  ret void
}

; The vector form of powi has one exponent for all lanes.
; CHECK-LABEL: define void @llvm_intrinsics(
; CHECK: call nnan <8 x float> @llvm.sqrt.v8f32(
; CHECK: call <8 x float> @llvm.powi.v8f32.i32(<8 x float> {{.*}}, i32 5)
; CHECK: @llvm.cttz
; CHECK: call float @llvm.powi.f32.i32(
define void @llvm_intrinsics(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr float, ptr %a, i64 %i
  %x = load float, ptr %p
  %root = call nnan float @llvm.sqrt.f32(float %x)
  %fifth = call float @llvm.powi.f32.i32(float %root, i32 5)
  %n = trunc i64 %i to i32
  %power = call float @llvm.powi.f32.i32(float %fifth, i32 %n)
  store float %power, ptr %p
  ret void
}

; CHECK-LABEL: define void @uniform_call_that_reads(
; CHECK-NOT: phi
; CHECK: call i32 @reads(ptr %0)
define void @uniform_call_that_reads(ptr %a) #0 {
  %x = call i32 @reads(ptr %a)
  store i32 %x, ptr %a
  ret void
}

; CHECK-LABEL: define void @uniform_call_that_counts(
; CHECK: phi i8
; CHECK: call void @counts(ptr %0)
define void @uniform_call_that_counts(ptr %a) #0 {
  call void @counts(ptr %a)
  ret void
}

; A structure or a short vector has a vector for each member.
; CHECK-LABEL: define void @aggregates(
; CHECK: phi { <8 x i64>, [2 x <8 x float>] }
; CHECK: call { i64, <2 x float> } @makes(i64
; CHECK: @llvm.masked.store.v8f32
define void @aggregates(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %made = call { i64, <2 x float> } @makes(i64 %i)
  %pair = extractvalue { i64, <2 x float> } %made, 1
  %second = extractelement <2 x float> %pair, i32 1
  %p = getelementptr float, ptr %a, i64 %i
  store float %second, ptr %p
  ret void
}

define internal i32 @reads(ptr %a) memory(read) {
  %x = load i32, ptr %a
  ret i32 %x
}
define internal void @counts(ptr %a) {
  %old = atomicrmw add ptr %a, i32 1 monotonic
  ret void
}
declare { i64, <2 x float> } @makes(i64)
declare float @__spoke_sin_f32(float) memory(none)
declare float @__spoke_pow_f32(float, float) memory(none)
declare i64 @__spoke_global_id(i32) memory(none)
attributes #0 = { "spoke-lanes"="8" }
