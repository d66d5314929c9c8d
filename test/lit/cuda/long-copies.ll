; RUN: spoke-opt -p cuda-long-copies %s | FileCheck %s

; CHECK-LABEL: @fills(
; CHECK: alloca [203 x i8], align 16
; CHECK: store <4 x i32> zeroinitializer, {{.*}} align 16
; CHECK: icmp eq i64 {{.*}}, 12
; CHECK: [[REST:%.*]] = getelementptr inbounds <4 x i32>, ptr %array, i64 12
; CHECK: call void @llvm.memset.p0.i64(ptr align 16 [[REST]], i8 0, i64 11,
define void @fills() {
  %array = alloca [203 x i8]
  call void @llvm.memset.p0.i64(ptr %array, i8 0, i64 203, i1 false)
  ret void
}

; CHECK-LABEL: @copies(
; CHECK: load i32, {{.*}} align 4
; CHECK: icmp eq i64 {{.*}}, 50
; One that may be unaligned, or may overlap, stays.
; CHECK: @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr %from, i64 200,
; CHECK: @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 200,
define void @copies(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 4 %from, i64 200, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr %from, i64 200, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr align 8 %to, ptr align 8 %from, i64 200, i1 false)
  ret void
}
