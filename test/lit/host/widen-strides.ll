; RUN: spoke-opt -p host-widen %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @every_fifth(
; CHECK: vp.strided.store{{.*}}, i64 20, <8 x i1>
define void @every_fifth(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = mul i64 %i, 5
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @backwards(
; CHECK: vp.strided.store{{.*}}, i64 -4, <8 x i1>
define void @backwards(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = sub i64 1000, %i
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @column(
; CHECK: [[N:%.*]] = load i64, ptr %0
; CHECK: [[STRIDE:%.*]] = shl i64 [[N]], 2
; CHECK: vp.strided.store{{.*}}, i64 [[STRIDE]], <8 x i1>
; CHECK-NOT: scatter
define void @column(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = load i64, ptr %a
  %j = mul i64 %i, %n
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @column_whose_index_may_wrap(
; CHECK: br i1
; CHECK: vp.strided.store
; CHECK: @llvm.masked.scatter{{.*}} !spoke.seldom
define void @column_whose_index_may_wrap(ptr %a) #0 {
  %id = call i64 @__spoke_global_id(i32 0)
  %i = trunc i64 %id to i32
  %n = load i32, ptr %a
  %product = mul i32 %i, %n
  %j = zext i32 %product to i64
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; A remainder may start again in every pack.
; CHECK-LABEL: define void @remainder_is_not_seldom(
; CHECK: call void @llvm.masked.scatter{{.*}}){{$}}
define void @remainder_is_not_seldom(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = load i64, ptr %a
  %j = urem i64 %i, %n
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @square_has_no_stride(
; CHECK-NOT: vp.strided
; CHECK: @llvm.masked.scatter
define void @square_has_no_stride(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %j = mul i64 %i, %i
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; A full pack reads both members at once, and writes them at once.
; CHECK-LABEL: define void @swap_members(
; CHECK-COUNT-2: load <8 x i32>
; CHECK-COUNT-2: vp.strided.load
; CHECK: store <16 x i32>
; CHECK-COUNT-2: vp.strided.store
define void @swap_members(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr [2 x i32], ptr %a, i64 %i
  %q = getelementptr i32, ptr %p, i64 1
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  store i32 %y, ptr %p
  store i32 %x, ptr %q
  ret void
}

; The other member may be another work-item's.
; CHECK-LABEL: define void @store_one_member(
; CHECK-NOT: store <
; CHECK: vp.strided.store{{.*}}, i64 8, <8 x i1>
; CHECK-NOT: store <
define void @store_one_member(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr [2 x i32], ptr %a, i64 %i
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: define void @read_between_the_stores(
; CHECK-NOT: store <16 x i32>
; CHECK: ret void
define void @read_between_the_stores(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr [2 x i32], ptr %a, i64 %i
  %q = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %p
  %x = load i32, ptr %a
  store i32 %x, ptr %q
  ret void
}

; No other thread can see that the lanes that are off are written too.
; CHECK-LABEL: define void @local_memory_needs_no_mask(
; CHECK: load <8 x i32>
; CHECK-NEXT: [[BEFORE:%.*]] = freeze <8 x i32>
; CHECK: [[AFTER:%.*]] = select <8 x i1> {{.*}}, <8 x i32> splat (i32 1), <8 x i32> [[BEFORE]]
; CHECK: store <8 x i32> [[AFTER]]
define void @local_memory_needs_no_mask(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %local = call ptr @__spoke_local_memory()
  %p = getelementptr i32, ptr %local, i64 %i
  store i32 1, ptr %p
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
declare ptr @__spoke_local_memory() memory(none)
attributes #0 = { "spoke-lanes"="8" }
