; RUN: spoke-opt -p opencl-spirv-guards %s | FileCheck %s

; CHECK-LABEL: @one_behind_another(
; CHECK: [[KEY:%.*]] = select i1 %in_rows, i32 %{{.*}}, i32 0
; CHECK-NEXT: switch i32 [[KEY]], label %{{.*}} [
; CHECK-NEXT: i32 0, label %[[PAST:.*]]
; CHECK-NEXT: i32 2, label %[[PAST]]
; CHECK: br i1 %in_columns, label %access, label %end
; CHECK: phi i32 [ 5, %[[PAST]] ], [ 7, %second ], [ %value, %access ]
define i32 @one_behind_another(ptr addrspace(1) %all, i64 %m, i64 %n) {
start:
  %row = call i64 @_Z13get_global_idj(i32 1)
  %column = call i64 @_Z13get_global_idj(i32 0)
  %in_rows = icmp ult i64 %row, %m
  br i1 %in_rows, label %second, label %end
second:
  %in_columns = icmp ult i64 %column, %n
  br i1 %in_columns, label %access, label %end
access:
  %at = getelementptr i32, ptr addrspace(1) %all, i64 %column
  %value = load i32, ptr addrspace(1) %at
  br label %end
end:
  %result = phi i32 [ 5, %start ], [ 7, %second ], [ %value, %access ]
  ret i32 %result
}

; CHECK-LABEL: @either_keeps_out(
; CHECK: [[KEY:%.*]] = select i1 %is_off, i32 0, i32 %
; CHECK-NEXT: switch i32 [[KEY]]
; CHECK: br i1 %is_beyond, label %end, label %access
define void @either_keeps_out(ptr addrspace(1) %all, i1 %is_off, i64 %n) {
start:
  %column = call i64 @_Z13get_global_idj(i32 0)
  %is_beyond = icmp uge i64 %column, %n
  %skips = or i1 %is_beyond, %is_off
  br i1 %skips, label %end, label %access
access:
  %at = getelementptr i64, ptr addrspace(1) %all, i64 %column
  store i64 %column, ptr addrspace(1) %at
  br label %end
end:
  ret void
}

; CHECK-LABEL: @either_lets_in(
; CHECK-NOT: switch
define void @either_lets_in(ptr addrspace(1) %all, i1 %is_on, i64 %n) {
start:
  %column = call i64 @_Z13get_global_idj(i32 0)
  %is_within = icmp ult i64 %column, %n
  %enters = or i1 %is_within, %is_on
  br i1 %enters, label %access, label %end
access:
  %at = getelementptr i64, ptr addrspace(1) %all, i64 %column
  store i64 %column, ptr addrspace(1) %at
  br label %end
end:
  ret void
}

; CHECK-LABEL: @all_tests_shared(
; CHECK-NOT: switch
define void @all_tests_shared(ptr addrspace(1) %all, i1 %is_on) {
start:
  %column = call i64 @_Z13get_global_idj(i32 0)
  br i1 %is_on, label %access, label %end
access:
  %at = getelementptr i64, ptr addrspace(1) %all, i64 %column
  store i64 %column, ptr addrspace(1) %at
  br label %end
end:
  ret void
}

; CHECK-LABEL: @a_shared_value_passed_on(
; CHECK-NOT: switch
define i32 @a_shared_value_passed_on(ptr addrspace(1) %all, i1 %is_on, i64 %n) {
start:
  %column = call i64 @_Z13get_global_idj(i32 0)
  %is_within = icmp ult i64 %column, %n
  %enters = and i1 %is_within, %is_on
  br i1 %enters, label %access, label %end
access:
  %at = getelementptr i64, ptr addrspace(1) %all, i64 %column
  store i64 %column, ptr addrspace(1) %at
  br label %end
end:
  %result = phi i32 [ 1, %start ], [ 2, %access ]
  ret i32 %result
}

declare i64 @_Z13get_global_idj(i32) memory(none) nounwind willreturn
