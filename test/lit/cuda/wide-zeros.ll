; RUN: spoke-opt -p cuda-wide-zeros %s | FileCheck %s

; CHECK-LABEL: @choices(
; CHECK-DAG: [[NULL:%.*]] = call ptr addrspace(1) asm "{{.*}}%nctaid.z
; CHECK-DAG: [[ZERO:%.*]] = call i64 asm "{{.*}}%nctaid.z
; CHECK: select i1 %c, i64 %square, i64 [[ZERO]]
; CHECK: phi ptr addrspace(1) [ [[NULL]], %entry ]
; CHECK: phi i64 [ [[ZERO]], %entry ]
define ptr addrspace(1) @choices(i1 %c, i64 %x, ptr addrspace(1) %base) {
entry:
  %square = mul i64 %x, %x
  %chosen = select i1 %c, i64 %square, i64 0
  br i1 %c, label %found, label %joined
found:
  %element = getelementptr i32, ptr addrspace(1) %base, i64 %chosen
  br label %joined
joined:
  %maybe = phi ptr addrspace(1) [ addrspacecast (ptr null to ptr addrspace(1)), %entry ], [ %element, %found ]
  %either = phi i64 [ 0, %entry ], [ %square, %found ]
  ret ptr addrspace(1) %maybe
}

; A counter, a choice of constants, and what takes one register stay.
; CHECK-LABEL: @plain(
; CHECK-NOT: asm
define void @plain(i1 %c, i32 %narrow, ptr addrspace(3) %shared, i64 %rounds) {
entry:
  %flag = select i1 %c, i64 7, i64 0
  %word = select i1 %c, i32 %narrow, i32 0
  %first = select i1 %c, ptr addrspace(3) %shared, ptr addrspace(3) null
  br label %loop
loop:
  %round = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %round, 1
  %again = icmp ult i64 %next, %rounds
  br i1 %again, label %loop, label %end
end:
  ret void
}
