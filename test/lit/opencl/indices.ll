; RUN: split-file %s %t
; RUN: spoke-opt -p opencl-spirv-indices %t/global.ll | FileCheck %s --check-prefix=GLOBAL
; RUN: spoke-opt -p opencl-spirv-indices %t/local.ll | FileCheck %s --check-prefix=LOCAL
; RUN: spoke-opt -p opencl-spirv-offsets %t/offsets.ll | FileCheck %s --check-prefix=OFFSETS

; The id, the guard and the sum that cannot wrap get 64 bits. The sum that may wrap stays.
; GLOBAL: [[N:%.*]] = sext i32 %n to i64
; GLOBAL: [[ID:%.*]] = call {{.*}} @_Z13get_global_idj(i32 0)
; GLOBAL: icmp slt i64 [[ID]],
; GLOBAL: [[SUM:%.*]] = add i64 [[ID]], [[N]]
; GLOBAL: store i64 [[SUM]], ptr %out
; GLOBAL: %wraps = add i32
; GLOBAL-NEXT: [[KEPT:%.*]] = sext i32 %wraps to i64
; GLOBAL: store i64 [[KEPT]], ptr %out
; GLOBAL: variants: short-ids
;--- global.ll
define void @kernel(ptr %out, i32 %n) {
  %group = call i64 @_Z12get_group_idj(i32 0)
  %size = call i64 @_Z14get_local_sizej(i32 0)
  %local = call i64 @_Z12get_local_idj(i32 0)
  %start = mul i64 %group, %size
  %id = add i64 %start, %local
  %int = trunc i64 %id to i32
  %is_inside = icmp slt i32 %int, %n
  br i1 %is_inside, label %body, label %end
body:
  %sum = add nsw i32 %int, %n
  %index = sext i32 %sum to i64
  store i64 %index, ptr %out
  %wraps = add i32 %int, %n
  %other = sext i32 %wraps to i64
  store i64 %other, ptr %out
  br label %end
end:
  ret void
}
declare i64 @_Z12get_group_idj(i32) memory(none) nounwind willreturn
declare i64 @_Z14get_local_sizej(i32) memory(none) nounwind willreturn
declare i64 @_Z12get_local_idj(i32) memory(none) nounwind willreturn

; A local id is short in every launch. A large multiple of it is not.
; LOCAL: [[SUM:%.*]] = add i64 %local, 128
; LOCAL-NEXT: [[BYTES:%.*]] = shl i64 [[SUM]], 2
; LOCAL-NEXT: store i64 [[BYTES]], ptr %out
; LOCAL: %wrapped = ashr i64 %far, 32
; LOCAL-NOT: short-ids
;--- local.ll
define void @kernel(ptr %out) {
  %local = call i64 @_Z12get_local_idj(i32 0)
  %high = shl i64 %local, 32
  %next = add i64 %high, 549755813888
  %bytes = ashr i64 %next, 30
  store i64 %bytes, ptr %out
  %far = shl i64 %local, 56
  %wrapped = ashr i64 %far, 32
  store i64 %wrapped, ptr %out
  ret void
}
declare i64 @_Z12get_local_idj(i32) memory(none) nounwind willreturn

; OFFSETS: [[OWN:%.*]] = mul i64 %local, 4
; OFFSETS-NEXT: [[BASE:%.*]] = getelementptr i8, ptr %data, i64 %step
; OFFSETS-NEXT: [[FAR:%.*]] = getelementptr i8, ptr [[BASE]], i64 [[OWN]]
; OFFSETS-NEXT: store i32 0, ptr [[FAR]]
; OFFSETS-NEXT: store i32 0, ptr %own
;--- offsets.ll
define void @kernel(ptr %data, i64 %step) {
  %local = call i64 @_Z12get_local_idj(i32 0)
  %bytes = shl i64 %local, 2
  %own = getelementptr i8, ptr %data, i64 %bytes
  %far = getelementptr i8, ptr %own, i64 %step
  store i32 0, ptr %far
  store i32 0, ptr %own
  ret void
}
declare i64 @_Z12get_local_idj(i32) memory(none) nounwind willreturn
