; RUN: spoke-opt -p host-widen %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @sum_is_added_once(
; CHECK: [[PARTS:%.*]] = select <8 x i1> {{.*}}, <8 x i64> {{%.*}}, <8 x i64> zeroinitializer
; CHECK-NEXT: [[SUM:%.*]] = call i64 @llvm.vector.reduce.add.v8i64(<8 x i64> [[PARTS]])
; CHECK-NEXT: atomicrmw add ptr %0, i64 [[SUM]] syncscope("singlethread") release
; CHECK-NEXT: ret void
define void @sum_is_added_once(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %old = atomicrmw add ptr %a, i64 %i syncscope("singlethread") release
  ret void
}

; Each active lane counts, although all operands are uniform, and rounds by itself.
; CHECK-LABEL: define void @uniform_real(
; CHECK: [[PARTS:%.*]] = select {{.*}} splat (float 1.0{{.*}} splat (float -0.0
; CHECK: [[OLD:%.*]] = bitcast i32 {{.*}} to float
; CHECK-NEXT: call float @llvm.vector.reduce.fadd.v8f32(float [[OLD]], <8 x float> [[PARTS]])
; CHECK: cmpxchg ptr %0,
define void @uniform_real(ptr %a) #0 {
  %old = atomicrmw fadd ptr %a, float 1.0 monotonic
  ret void
}

; Each lane gets what the one update found, plus the operands of the lanes before it.
; CHECK-LABEL: define void @tickets(
; CHECK-COUNT-3: shufflevector <8 x i64>
; CHECK: [[BEFORE:%.*]] = sub <8 x i64> [[UP_TO:%[^,]*]],
; CHECK-NEXT: [[TOTAL:%.*]] = extractelement <8 x i64> [[UP_TO]], i64 7
; CHECK-NEXT: atomicrmw add ptr %0, i64 [[TOTAL]] monotonic
; CHECK: add <8 x i64> {{.*}}, [[BEFORE]]
; CHECK-NOT: atomicrmw
define void @tickets(ptr %a) #0 {
  %old = atomicrmw add ptr %a, i64 1 monotonic
  %p = getelementptr i32, ptr %a, i64 %old
  store i32 1, ptr %p
  ret void
}

; A lane reads its own index again, unless something may have written it since.
; CHECK-LABEL: define void @index_is_read_again(
; CHECK-NOT: <8 x i16>
; CHECK: [[INDEX:%.*]] = load i16, ptr
; CHECK: lshr i16 [[INDEX]], 8
; CHECK: atomicrmw add
define void @index_is_read_again(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %from = getelementptr i16, ptr %a, i64 %i
  %x = load i16, ptr %from
  %high = lshr i16 %x, 8
  %bin = zext i16 %high to i64
  %p = getelementptr i32, ptr %a, i64 %bin
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

; CHECK-LABEL: define void @index_is_overwritten(
; CHECK: @llvm.masked.load.v8i16
; CHECK: @llvm.masked.store.v8i16
; CHECK: atomicrmw add
define void @index_is_overwritten(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %from = getelementptr i16, ptr %a, i64 %i
  %x = load i16, ptr %from
  store i16 0, ptr %from
  %bin = zext i16 %x to i64
  %p = getelementptr i32, ptr %a, i64 %bin
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

; The loop takes the lowest lane that is left, and clears its bit.
; CHECK-LABEL: define void @result_is_used(
; CHECK: [[LEFT:%.*]] = phi i8
; CHECK: [[LANE:%.*]] = call {{.*}}i8 @llvm.cttz.i8(i8 [[LEFT]], i1 true)
; CHECK-NEXT: [[OLD:%.*]] = atomicrmw xchg ptr %0, i64 1 monotonic
; CHECK-NEXT: insertelement <8 x i64> {{.*}}, i64 [[OLD]], i8 [[LANE]]
; CHECK: [[BELOW:%.*]] = add i8 [[LEFT]], -1
; CHECK-NEXT: and i8 [[LEFT]], [[BELOW]]
; CHECK: @llvm.masked.scatter
define void @result_is_used(ptr %a) #0 {
  %old = atomicrmw xchg ptr %a, i64 1 monotonic
  %p = getelementptr i32, ptr %a, i64 %old
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @own_counters(
; CHECK: @llvm.cttz
; CHECK: atomicrmw add ptr {{.*}}, i32 1
define void @own_counters(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %old = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

; CHECK-LABEL: define void @other_operations(
; CHECK: phi i8
; CHECK: atomicrmw nand ptr %0, i32 1
; CHECK: phi i8
; CHECK: cmpxchg ptr %0, i32 0, i32 1
; CHECK: phi i8
; CHECK: atomicrmw fadd ptr %0, <2 x half>
define void @other_operations(ptr %a) #0 {
  %old = atomicrmw nand ptr %a, i32 1 monotonic
  %swap = cmpxchg ptr %a, i32 0, i32 1 monotonic monotonic
  %pair = atomicrmw fadd ptr %a, <2 x half> splat (half 1.0) monotonic
  ret void
}

; CHECK-LABEL: define void @neighbours_stay_atomic(
; CHECK-NOT: @llvm.masked
; CHECK: load atomic i32, ptr {{.*}} acquire
; CHECK: store atomic i32 {{.*}} release
define void @neighbours_stay_atomic(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load atomic i32, ptr %p acquire, align 4
  store atomic i32 %x, ptr %p release, align 4
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
attributes #0 = { "spoke-lanes"="8" }
