; RUN: spoke-opt -p find-facts --pointers=0 %s | FileCheck %s

; CHECK-LABEL: ; masked_store: {{.*}} aspects [], stays in its fields
; CHECK-NEXT: writes true
define void @masked_store(ptr %arguments, <2 x i1> %mask) {
  %to = load ptr, ptr %arguments
  call void @llvm.masked.store.v2i32.p0(<2 x i32> zeroinitializer, ptr %to, <2 x i1> %mask)
  ret void
}

; CHECK-LABEL: ; scatter: {{.*}} reaches other memory
define void @scatter(ptr %arguments, <2 x i1> %mask) {
  %to = load <2 x ptr>, ptr %arguments
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> zeroinitializer, <2 x ptr> %to, <2 x i1> %mask)
  ret void
}

; It needs atomic64.
; CHECK-LABEL: ; atomic_pointer: {{.*}} aspects [{{[0-9]+}}]
define void @atomic_pointer(ptr %arguments) {
  %at = load ptr, ptr %arguments
  %value = load atomic ptr, ptr %at monotonic, align 8
  ret void
}
