; RUN: spoke-opt -p opencl-gather-tables %s | FileCheck %s
; RUN: sed 's/\[0 x i8\]/[60000 x i8]/' %s | spoke-opt -p opencl-gather-tables | FileCheck %s --check-prefix=LARGE

; The list lies at its alignment and points at its own second word. The empty table has a byte.
; CHECK: @tables = internal addrspace(2) constant [49 x i8] c"\07{{(\\00)+}}(\00\00\00\00\00\000\09{{(\\00)+}}"
@first = internal constant i8 7
@list = internal constant { ptr, i64 } { ptr getelementptr (i8, ptr @list, i64 8), i64 9 }, align 32
@empty = internal constant [0 x i8] zeroinitializer, align 1
@unused = internal constant i64 -1

; CHECK: call ptr @spoke.table_address(ptr addrspace(2) @tables, i64 [[#%u,TAG:]], i1 true)
; CHECK: call ptr @spoke.table_address(ptr addrspace(2) @tables, i64 [[#TAG+32]], i1 true)

; LARGE-NOT: addrspace(2)
; LARGE: call ptr @spoke.table_address(ptr addrspace(1) %
; LARGE: variants: tables table-bytes=0700
define void @kernel(ptr %to) {
  store ptr @first, ptr %to
  store ptr @list, ptr %to
  store ptr @empty, ptr %to
  ret void
}
