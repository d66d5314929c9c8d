; RUN: spoke-opt -p prepare-library-calls %s | FileCheck %s

; CHECK: call float @frexpf(float
; CHECK: fptrunc float {{.*}} to half
; CHECK: call i64 @lroundf(float
define void @kernel(ptr %to, half %x) {
  %parts = call { half, i32 } @llvm.frexp.f16.i32(half %x)
  store { half, i32 } %parts, ptr %to
  %rounded = call i64 @llvm.lround.i64.f16(half %x)
  store i64 %rounded, ptr %to
  ret void
}
