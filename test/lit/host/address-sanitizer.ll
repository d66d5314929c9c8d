; RUN: spoke-opt -p host-address-sanitizer %s | FileCheck %s --implicit-check-not=__odr_asan \
; RUN:   --implicit-check-not='call void @__asan_register_elf_globals' --implicit-check-not=comdat
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The object is carried inside another as plain sections, so it has no groups and no new symbols.
; CHECK: @table = constant { [4 x i32], [16 x i8] }
@table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]

; CHECK-LABEL: define void @checked(
; CHECK: call void @__asan_report_load4(
; CHECK: call void @__asan_report_store4(
define void @checked(ptr %data, i64 %index) sanitize_address {
  %entry = getelementptr i32, ptr @table, i64 %index
  %value = load i32, ptr %entry
  store i32 %value, ptr %data
  ret void
}

; A variable is poisoned outside its scope.
; CHECK-LABEL: define void @scoped(
; CHECK: store i8 4, ptr
; CHECK-NEXT: call void @unchecked(
; CHECK: store i8 -8, ptr
define void @scoped() sanitize_address {
  %variable = alloca i32
  call void @llvm.lifetime.start.p0(ptr %variable)
  call void @unchecked(ptr %variable)
  call void @llvm.lifetime.end.p0(ptr %variable)
  ret void
}

; CHECK-LABEL: define void @unchecked(
; CHECK-NEXT: store i32 1, ptr %data
; CHECK-NEXT: ret void
define void @unchecked(ptr %data) {
  store i32 1, ptr %data
  ret void
}
; CHECK: call void @__asan_register_globals(
