; RUN: spoke-opt -p opencl-spirv-arrays %s | FileCheck %s
; RUN: sed 's/;barrier//' %s | spoke-opt -p opencl-spirv-arrays | FileCheck %s --check-prefix=BARRIER
; BARRIER: %reals = alloca [8 x i64]

; CHECK: %reals = alloca [16 x float]
; CHECK: %mixed = alloca [8 x i64]
; CHECK: %packed = alloca [8 x i64]
; CHECK: %known = alloca [8 x i64]
; CHECK: [[SUM:%.*]] = add i64 %offset, 8
; CHECK: [[INDEX:%.*]] = lshr i64 [[SUM]], 2
; CHECK: [[PLACE:%.*]] = getelementptr inbounds [16 x float], ptr %reals, i64 0, i64 [[INDEX]]
; CHECK: store float 1.0{{.*}}, ptr [[PLACE]]
; CHECK: [[FIRST:%.*]] = getelementptr inbounds [16 x float], ptr %reals, i64 0, i64 0
; CHECK: load float, ptr [[FIRST]]
define void @kernel(ptr %out, i64 %offset) {
  %reals = alloca [8 x i64]
  %mixed = alloca [8 x i64]
  %packed = alloca [8 x i64]
  %known = alloca [8 x i64]
  %row = getelementptr i8, ptr %reals, i64 %offset
  %element = getelementptr i8, ptr %row, i64 8
  store float 1.0, ptr %element, align 4
  %value = load float, ptr %reals, align 4
  store float %value, ptr %mixed, align 4
  store i64 0, ptr %mixed, align 8
  %odd = getelementptr i8, ptr %packed, i64 %offset
  store i32 0, ptr %odd, align 1
  store i32 0, ptr %known, align 4
  store ptr %known, ptr %out
  ;barrier call void @_Z7barrierj(i32 3)
  ret void
}
declare void @_Z7barrierj(i32) convergent
