; DEFINE: %{copy} = spoke-opt -p host-prepare -p host-copy-for-spanning-packs
; DEFINE: %{none} = FileCheck %s --check-prefix=NONE
; RUN: %{copy} --dimensions=2 %s | FileCheck %s
; RUN: %{copy} --dimensions=2 -p host-widen -p host-variants %s | FileCheck %s --check-prefix=TABLE

; No sub-group spans rows in one dimension, or in a required row of whole ones.
; RUN: %{copy} --dimensions=1 %s | %{none}
; RUN: %{copy} --dimensions=2 --work-group-size=32 %s | %{none}
; A kernel that asks for no row, or about no sub-group, has no use for it either.
; RUN: sed 's/_id(i32 1)/_id(i32 0)/' %s | %{copy} --dimensions=2 | %{none}
; RUN: sed 's/call i32 @__spoke_lane_id()/add i32 0, 0/' %s | %{copy} --dimensions=2 | %{none}
; NONE: define void @kernel(
; NONE-NOT: define
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @kernel.spanning(
; CHECK-NEXT: [[ITEM:%.*]] = call range(i64 0, 32768) i64 @__spoke_local_id(i32 0)
; CHECK-NEXT: [[ROW_SIZE:%.*]] = call {{.*}} @__spoke_local_size(i32 0)
; CHECK: [[ROW:%.*]] = lshr i64 {{.*}}, 31
; CHECK-NEXT: [[BEFORE:%.*]] = mul i64 [[ROW]], [[ROW_SIZE]]
; CHECK-NEXT: [[COLUMN:%.*]] = sub i64 [[ITEM]], [[BEFORE]]
; CHECK-NOT: {{@__spoke_(local|global)_id}}
; CHECK: store i64 [[COLUMN]], ptr %place
; CHECK: "spoke-lanes"="32" {{.*}}"spoke-spans-rows"

; It needs AVX2, small ids and a caller that knows of such packs.
; TABLE: { ptr @kernel_avx2_x32_spanning, i32 21, i32 32,
define void @kernel(ptr %data) {
  %column = call i64 @__spoke_local_id(i32 0)
  %row = call i64 @__spoke_global_id(i32 1)
  %lane = call i32 @__spoke_lane_id()
  %place = getelementptr i64, ptr %data, i64 %row
  store i64 %column, ptr %place
  store volatile i32 %lane, ptr %data
  ret void
}
declare i64 @__spoke_local_id(i32)
declare i64 @__spoke_global_id(i32)
declare i32 @__spoke_lane_id()
