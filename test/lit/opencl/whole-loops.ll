; RUN: split-file %s %t
; DEFINE: %{guard} = spoke-opt -p opencl-whole-loops
; RUN: %{guard} %t/conditional.ll | FileCheck %s
; RUN: %{guard} %t/nested.ll | FileCheck %s
; RUN: %{guard} --kind=single_task %t/plain.ll | FileCheck %s
; DEFINE: %{none} = FileCheck %s --check-prefix=NONE
; RUN: %{guard} %t/plain.ll | %{none}
; RUN: %{guard} --kind=range %t/conditional.ll | %{none}
; RUN: sed 's/@other/@_Z7barrierj/' %t/conditional.ll | %{guard} | %{none}

; NONE: define
; NONE-NOT: get_num_groups

; Variables stay in the first block, where SPIR-V wants them.
; CHECK: entry:
; CHECK-NEXT: %late = alloca
; CHECK-NEXT: [[GROUPS:%.*]] = call {{.*}} @_Z14get_num_groupsj(i32 0)
; CHECK-NEXT: [[IS_EMPTY:%.*]] = icmp eq i64 [[GROUPS]], 0
; CHECK-NEXT: br i1 [[IS_EMPTY]], label %[[LEAVES:.*]], label %[[BODY:.*]]
; CHECK: [[LEAVES]]:
; CHECK-NEXT: ret void
; CHECK: [[BODY]]:
; CHECK-NEXT: call void @other(

;--- plain.ll
define void @kernel(i1 %first, i1 %second) {
entry:
  call void @other(i32 3)
  %late = alloca i32
  br label %round
round:
  br i1 %second, label %round, label %done
done:
  ret void
}
declare void @other(i32)

;--- conditional.ll
define void @kernel(i1 %first, i1 %second) {
entry:
  call void @other(i32 3)
  %late = alloca i32
  br i1 %first, label %round, label %done
round:
  br i1 %second, label %round, label %done
done:
  ret void
}
declare void @other(i32)

;--- nested.ll
define void @kernel(i1 %first, i1 %second) {
entry:
  call void @other(i32 3)
  %late = alloca i32
  br label %outer
outer:
  br i1 %first, label %round, label %done
round:
  br i1 %second, label %round, label %outer
done:
  ret void
}
declare void @other(i32)
