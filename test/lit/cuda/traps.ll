; RUN: spoke-opt -p resolve-print-buffer -p cuda-entry-points %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @llvm.trap'

; A trap would end the whole context, so the item notes its failure in the print buffer and returns.
; CHECK: failed:
; CHECK: [[FIELD:%.*]] = getelementptr i8, ptr %{{.*}}, i64 64
; CHECK-NEXT: load ptr, ptr [[FIELD]]
; CHECK: atomicrmw umax ptr %{{.*}}, i32 1 syncscope("device") monotonic
; CHECK-NEXT: ret void
; CHECK: passed:
; CHECK-NEXT: ret void
define void @kernel(ptr %arguments) {
  %holds = load i1, ptr %arguments
  br i1 %holds, label %passed, label %failed
failed:
  call void @llvm.trap()
  unreachable
passed:
  ret void
}
