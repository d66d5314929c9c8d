; RUN: spoke-opt -p static-group-variables -p name-chosen-variables %s | FileCheck %s

%"class.sycl::ext::oneapi::experimental::work_group_static.1" = type { i8 }

@first = global i32 0
@second = global i32 0
@text = private unnamed_addr constant [4 x i8] c"abc\00"

; CHECK: @table = private constant [3 x ptr] [ptr [[FIRST:@variable_name[.0-9]*]], ptr @text, ptr [[SECOND:@variable_name[.0-9]*]]]
@table = private constant [3 x ptr] [ptr @first, ptr @text, ptr @second]

; CHECK: [[LASTING:@work_group_static]] = internal global {{.*}}, align 8

; CHECK-LABEL: @in_a_block(
; CHECK-NEXT: %other = alloca i8
; CHECK-NEXT: call ptr @__spoke_local_variable(ptr [[LASTING]], i64 8)
define ptr @in_a_block() {
  %other = alloca i8
  %name = alloca %"class.sycl::ext::oneapi::experimental::work_group_static.1", align 8
  call void @llvm.lifetime.start.p0(ptr %name)
  %place = call ptr @__spoke_local_variable(ptr %name, i64 8)
  ret ptr %place
}

; CHECK-LABEL: @chosen(
; CHECK-NEXT: %name = select i1 %which, ptr [[FIRST]], ptr [[SECOND]]
; CHECK-NEXT: [[ONE:%.*]] = call ptr @__spoke_device_global(ptr @first, i64 4)
; CHECK: [[OTHER:%.*]] = call ptr @__spoke_device_global(ptr @second, i64 4)
; CHECK-NEXT: [[IS:%.*]] = icmp eq ptr %name, [[SECOND]]
; CHECK-NEXT: select i1 [[IS]], ptr [[OTHER]], ptr [[ONE]]
define ptr @chosen(i1 %which) {
  %name = select i1 %which, ptr @first, ptr @second
  %place = call ptr @__spoke_device_global(ptr %name, i64 4)
  ret ptr %place
}

; CHECK-LABEL: @from_a_copy_of_a_table(
; CHECK: call ptr @__spoke_device_global(ptr @first
; CHECK-NOT: @text
; CHECK: call ptr @__spoke_device_global(ptr @second
define ptr @from_a_copy_of_a_table(i64 %index) {
  %copy = alloca [3 x ptr]
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr @table, i64 24, i1 false)
  %slot = getelementptr ptr, ptr %copy, i64 %index
  %name = load ptr, ptr %slot
  %place = call ptr @__spoke_device_global(ptr %name, i64 4)
  ret ptr %place
}

; CHECK-LABEL: @perhaps_from_the_host(
; CHECK: call ptr @__spoke_device_global(ptr %name
define ptr @perhaps_from_the_host(ptr %arguments, i1 %which) {
  %given = load ptr, ptr %arguments
  %name = select i1 %which, ptr @first, ptr %given
  %place = call ptr @__spoke_device_global(ptr %name, i64 4)
  ret ptr %place
}

declare ptr @__spoke_device_global(ptr, i64)
declare ptr @__spoke_local_variable(ptr, i64)
