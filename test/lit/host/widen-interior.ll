; RUN: spoke-opt -p host-widen %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; There are three ways in: the body with masks, the count of the packs that lie at no edge, and
; their body, which has no mask.
; CHECK-LABEL: define void @edge(
; CHECK-SAME: [[TWO:#[0-9]+]]
; CHECK: call i32 @__spoke_resume_point()
; CHECK: i32 2, label %[[COUNT:[0-9]+]]
; CHECK: i32 3, label %[[INSIDE:[0-9]+]]
; CHECK: @llvm.masked.store
; CHECK: {{^}}[[COUNT]]:
; CHECK-NOT: store
; CHECK: [[PACKS:%.*]] = lshr i64 {{.*}}, 3
; CHECK-NEXT: [[SOME:%.*]] = call i64 @llvm.umax.i64(i64 [[PACKS]], i64 1)
; CHECK-NEXT: [[RESULT:%.*]] = select i1 {{.*}}, i64 [[SOME]], i64 0
; CHECK-NEXT: call void @__spoke_interior_packs(i64 [[RESULT]])
; CHECK: {{^}}[[INSIDE]]:
; CHECK-NOT: @llvm.masked
; CHECK: store <8 x i32> splat (i32 1)
define void @edge(ptr readonly %arguments) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %n = load i64, ptr %arguments
  %inside = icmp ugt i64 %n, %i
  br i1 %inside, label %then, label %done
then:
  %p = getelementptr i32, ptr @data, i64 %i
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: define void @equality(
; CHECK-SAME: [[TWO]]
define void @equality(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %test = icmp eq i64 %i, 100
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; CHECK-LABEL: define void @falling_place(
; CHECK-SAME: [[TWO]]
define void @falling_place(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = sub i64 100, %i
  %test = icmp slt i64 %j, 0
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; A remainder starts again, so one pack says nothing of the next.
; CHECK-LABEL: define void @place_may_wrap(
; CHECK-SAME: [[TWO]]
; CHECK: [[ONE_OR_NONE:%.*]] = zext i1 {{.*}} to i64
; CHECK-NEXT: call void @__spoke_interior_packs(i64 [[ONE_OR_NONE]])
define void @place_may_wrap(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = and i64 %i, 255
  %test = icmp ult i64 %j, 100
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; The rest have one body.
; CHECK-LABEL: define void @bound_may_change(
; CHECK-SAME: [[ONE:#[0-9]+]]
define void @bound_may_change(ptr %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = load i64, ptr %arguments
  %test = icmp ult i64 %i, %n
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; CHECK-LABEL: define void @bound_is_in_other_memory(
; CHECK-SAME: [[ONE]]
define void @bound_is_in_other_memory(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = load i64, ptr @data
  %test = icmp ult i64 %i, %n
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; CHECK-LABEL: define void @bound_is_volatile(
; CHECK-SAME: [[ONE]]
define void @bound_is_volatile(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = load volatile i64, ptr %arguments
  %test = icmp ult i64 %i, %n
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; CHECK-LABEL: define void @bound_may_trap(
; CHECK-SAME: [[ONE]]
define void @bound_may_trap(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %parts = load i64, ptr %arguments
  %n = udiv i64 1000, %parts
  %test = icmp ult i64 %i, %n
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; CHECK-LABEL: define void @bound_differs_between_lanes(
; CHECK-SAME: [[ONE]]
define void @bound_differs_between_lanes(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = mul i64 %i, 3
  %test = icmp ult i64 %i, %n
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; CHECK-LABEL: define void @place_has_no_stride(
; CHECK-SAME: [[ONE]]
define void @place_has_no_stride(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = mul i64 %i, %i
  %test = icmp ult i64 %j, 100
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; CHECK-LABEL: define void @stride_is_too_long(
; CHECK-SAME: [[ONE]]
define void @stride_is_too_long(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = mul i64 %i, 65537
  %test = icmp ult i64 %j, 100
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; CHECK-LABEL: define void @place_is_narrow(
; CHECK-SAME: [[ONE]]
define void @place_is_narrow(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = trunc i64 %i to i16
  %test = icmp ult i16 %j, 100
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; Packs in different bodies would stop at different barriers.
; CHECK-LABEL: define void @barrier(
; CHECK-SAME: [[ONE]]
define void @barrier(ptr readonly %arguments) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  call void @__spoke_work_group_barrier()
  %test = icmp ult i64 %i, 100
  %p = getelementptr i1, ptr @data, i64 %i
  store i1 %test, ptr %p
  ret void
}

; CHECK-DAG: attributes [[TWO]] = { "spoke-has-interior" "spoke-lanes"="8" }
; CHECK-DAG: attributes [[ONE]] = { "spoke-lanes"="8" }
@data = external global i32
declare i64 @__spoke_global_id(i32) memory(none)
declare void @__spoke_work_group_barrier() convergent
attributes #0 = { "spoke-lanes"="8" }
