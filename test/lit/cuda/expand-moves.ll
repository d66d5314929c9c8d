; RUN: spoke-opt -p cuda-expand-moves %s | FileCheck %s
; RUN: spoke-opt --lower cuda %s | FileCheck %s --check-prefix=PTX

; CHECK-NOT: call void @llvm.memmove{{.*}}%bytes
; CHECK: call void @llvm.memmove{{.*}}, i64 16,
; CHECK-NOT: call void @llvm.memmove
; PTX: st.shared
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %bytes = load i64, ptr %data
  %next = getelementptr i8, ptr %data, i64 4
  call void @llvm.memmove.p0.p0.i64(ptr %data, ptr %next, i64 16, i1 false)
  %local = call ptr @__spoke_local_memory()
  call void @llvm.memmove.p0.p0.i64(ptr %local, ptr %data, i64 %bytes, i1 false)
  ret void
}
declare ptr @__spoke_local_memory()
