; RUN: spoke-opt -p cuda-hide-null %s | FileCheck %s
; RUN: spoke-opt --lower cuda %s | FileCheck %s --check-prefix=PTX
@tile = internal addrspace(3) global [8 x i32] undef

; CHECK: [[NULL:%.*]] = call ptr asm "{{.*}}%nctaid.z
; CHECK: select i1 %is_found, ptr %in_tile, ptr [[NULL]]
; CHECK: select i1 %is_found, ptr %data, ptr null
; CHECK: icmp eq ptr %next, [[NULL]]
; PTX-NOT: cvta.to.shared
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %index = load i64, ptr %data
  %is_found = icmp ult i64 %index, 8
  %in_tile = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 %index
  %shared = select i1 %is_found, ptr %in_tile, ptr null
  store volatile ptr %shared, ptr %data
  %global = select i1 %is_found, ptr %data, ptr null
  store volatile ptr %global, ptr %data
  %next = getelementptr i32, ptr %shared, i64 %index
  %is_null = icmp eq ptr %next, null
  store volatile i1 %is_null, ptr %data
  store volatile i32 1, ptr %shared
  ret void
}
