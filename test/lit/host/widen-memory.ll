; RUN: spoke-opt -p host-widen %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @scalar_form(
; CHECK-NEXT: %i = call i64 @__spoke_global_id(i32 0)
; CHECK-NEXT: %p = getelementptr i32, ptr %a, i64 %i
; CHECK-NEXT: store i32 1, ptr %p
define void @scalar_form(ptr %a) {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %p
  ret void
}

; A pack lies in one row, so the ids of the other axes are uniform.
; CHECK-LABEL: define void @uniform(
; CHECK-NOT: <8 x
; CHECK: load i32, ptr
; CHECK-NEXT: add i32
; CHECK-NEXT: store i32
; CHECK-NEXT: ret void
define void @uniform(ptr %a) #0 {
  %row = call i64 @__spoke_global_id(i32 1)
  %p = getelementptr i32, ptr %a, i64 %row
  %x = load i32, ptr %p
  %y = add i32 %x, 1
  store i32 %y, ptr %p
  ret void
}

; The first lane may be off, so its address is not known to be in bounds. Of what is known about
; aliasing, only the types hold between work-items.
; CHECK-LABEL: define void @neighbours(
; CHECK: call i32 @__spoke_active_lanes()
; CHECK: [[ON:%.*]] = bitcast i8 {{.*}} to <8 x i1>
; CHECK: [[P:%.*]] = getelementptr float, ptr
; CHECK-NEXT: masked.load{{.*}}(ptr align 4 [[P]], <8 x i1> [[ON]],
; CHECK-SAME: ), !tbaa !{{[0-9]+$}}
; CHECK-NEXT: [[X:%.*]] = freeze
; CHECK-NEXT: [[Y:%.*]] = fmul nnan <8 x float> [[X]], [[X]]
; CHECK-NEXT: masked.store{{.*}}(<8 x float> [[Y]], ptr align 4 [[P]], <8 x i1> [[ON]])
define void @neighbours(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p, !tbaa !0, !noalias !3
  %y = fmul nnan float %x, %x
  store float %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @loaded_index(
; CHECK: call <8 x i64> @llvm.masked.load{{.*}}, <8 x i1> [[ON:%[^,]*]],
; CHECK-NEXT: [[J:%.*]] = freeze
; CHECK-NEXT: [[Q:%.*]] = getelementptr i32, ptr %0, <8 x i64> [[J]]
; CHECK-NEXT: @llvm.masked.gather{{.*}}(<8 x ptr> align 4 [[Q]], <8 x i1> [[ON]],
; CHECK-NEXT: add <8 x i32>
; CHECK-NEXT: @llvm.masked.scatter{{.*}}, <8 x ptr> align 4 [[Q]], <8 x i1> [[ON]])
define void @loaded_index(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  %j = load i64, ptr %p
  %q = getelementptr i32, ptr %a, i64 %j
  %x = load i32, ptr %q
  %y = add i32 %x, 1
  store i32 %y, ptr %q
  ret void
}

; An assumption about each lane's own address is dropped, and one about a uniform address is kept.
; CHECK-LABEL: define void @assume_aligned_on_gathered_pointer(
; CHECK-NOT: @llvm.assume
; CHECK: call void @llvm.assume(i1 true) [ "align"(ptr %0, i64 32) ]
; CHECK-NOT: @llvm.assume
; CHECK: @llvm.masked.scatter
define void @assume_aligned_on_gathered_pointer(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr ptr, ptr %a, i64 %i
  %row = load ptr, ptr %p
  call void @llvm.assume(i1 true) [ "align"(ptr %a, i64 32) ]
  call void @llvm.assume(i1 true) [ "align"(ptr %row, i64 64) ]
  store i32 1, ptr %row
  ret void
}

; CHECK-LABEL: define void @one_place_takes_an_active_lane(
; CHECK: [[LANE:%.*]] = call {{.*}}i8 @llvm.cttz.i8(
; CHECK-NEXT: [[X:%.*]] = extractelement <8 x i64> {{.*}}, i8 [[LANE]]
; CHECK-NEXT: store i64 [[X]], ptr %0
define void @one_place_takes_an_active_lane(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  store i64 %i, ptr %a
  ret void
}

; CHECK-LABEL: define void @volatile_lane_by_lane(
; CHECK-NOT: @llvm.masked
; CHECK: @llvm.cttz
; CHECK: load volatile i32
; CHECK: @llvm.cttz
; CHECK: store volatile i32
; CHECK-NOT: @llvm.masked
define void @volatile_lane_by_lane(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load volatile i32, ptr %p
  store volatile i32 %x, ptr %p
  ret void
}

; A vector of these is packed more tightly than an array.
; CHECK-LABEL: define void @padded_types_lane_by_lane(
; CHECK-NOT: @llvm.masked
; CHECK: store i1 true
; CHECK-NOT: @llvm.masked
; CHECK: store i24 1
define void @padded_types_lane_by_lane(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i1, ptr %a, i64 %i
  store i1 true, ptr %p
  %q = getelementptr i24, ptr %a, i64 %i
  store i24 1, ptr %q
  ret void
}

; Each lane's copy of a variable is as aligned as the variable.
; CHECK-LABEL: define void @private_variable(
; CHECK: [[ALL:%.*]] = alloca [256 x i8], align 32
; CHECK-NOT: lifetime
; CHECK: [[LANE:%.*]] = call {{.*}}i8 @llvm.cttz.i8(
; CHECK-NEXT: [[BYTES:%.*]] = shl nuw i8 [[LANE]], 5
; CHECK-NEXT: [[OFFSET:%.*]] = zext i8 [[BYTES]] to i64
; CHECK-NEXT: [[OWN:%.*]] = getelementptr i8, ptr [[ALL]], i64 [[OFFSET]]
; CHECK-NEXT: call void @use(ptr {{.*}}[[OWN]])
define void @private_variable(ptr %a) #0 {
  %own = alloca [5 x i32], align 32
  call void @llvm.lifetime.start.p0(ptr %own)
  call void @use(ptr %own)
  ret void
}

; instcombine makes malformed code of a comparison of vectors of addresses that have one base.
; CHECK-LABEL: define void @reverse_private_array(
; CHECK-NOT: icmp {{.*}} <8 x ptr>
; CHECK: @llvm.arithmetic.fence.v8f64
; CHECK: icmp ult <8 x i64>
; CHECK-NOT: icmp {{.*}} <8 x ptr>
define void @reverse_private_array(ptr %a) #0 {
  %own = alloca [24 x i32]
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i64, ptr %a, i64 %i
  %length = load i64, ptr %p
  %low = getelementptr inbounds i32, ptr %own, i64 2
  %high = getelementptr inbounds i32, ptr %own, i64 %length
  %goes_on = icmp ult ptr %low, %high
  %flag = zext i1 %goes_on to i64
  store i64 %flag, ptr %p
  ret void
}

declare void @use(ptr)
declare ptr @__spoke_local_memory() memory(none)
declare i64 @__spoke_global_id(i32) memory(none)
attributes #0 = { "spoke-lanes"="8" }
!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2}
!2 = !{!"root"}
!3 = !{!4}
!4 = distinct !{!4, !5}
!5 = distinct !{!5}
