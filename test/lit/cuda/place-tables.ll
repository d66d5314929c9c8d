; RUN: spoke-opt -p cuda-place-tables %s | FileCheck %s
; RUN: spoke-opt --lower cuda %s | FileCheck %s --check-prefix=PTX

; CHECK: @table = internal addrspace(1) constant [2 x i32] [i32 5, i32 7], align 64
; CHECK: @tile = internal addrspace(3) global
@table = internal constant [2 x i32] [i32 5, i32 7], align 64
@tile = internal addrspace(3) global [2 x i32] undef

; CHECK: getelementptr i32, ptr addrspacecast (ptr addrspace(1) @table to ptr)
; PTX: .entry kernel(
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %index = load i64, ptr %data
  %local = call ptr @__spoke_local_memory()
  %in_table = getelementptr i32, ptr @table, i64 %index
  %in_local = getelementptr i32, ptr %local, i64 %index
  %is_first = icmp ult i64 %index, 2
  %either = select i1 %is_first, ptr %in_local, ptr %in_table
  %value = load i32, ptr %either
  store i32 %value, ptr %data
  ret void
}
declare ptr @__spoke_local_memory()
