; RUN: spoke-opt -p cuda-wide-copies %s | FileCheck %s

; CHECK-LABEL: @aligned(
; CHECK-COUNT-2: load <4 x i32>, {{.*}}, align 16
; CHECK-COUNT-2: store <4 x i32> {{.*}}, align 16
; CHECK-NEXT: ret void
define void @aligned(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 32 %to, ptr align 16 %from, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: @three_words(
; CHECK-COUNT-3: load i32
; CHECK-COUNT-3: store i32
; CHECK-NEXT: ret void
define void @three_words(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 12, i1 false)
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-COUNT-4: call void @llvm.memcpy
define void @left_alone(ptr %to, ptr %from, i64 %bytes) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 2 %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 256, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 %bytes, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 16, i1 true)
  ret void
}
