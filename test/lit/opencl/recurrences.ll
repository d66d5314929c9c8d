; RUN: spoke-opt -p opencl-recurrences %s | FileCheck %s

; CHECK-LABEL: @two_rounds_apart(
; CHECK: [[MOVED:%.*]] = getelementptr i8, ptr addrspace(1) %to, i64 %
; CHECK-NEXT: store i32 %value, ptr addrspace(1) [[MOVED]]
define void @two_rounds_apart(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %from = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %from, i64 2
  store i32 %value, ptr addrspace(1) %to
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: @neighbours(
; CHECK: store i32 %value, ptr addrspace(1) %to
define void @neighbours(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %from = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %from, i64 1
  store i32 %value, ptr addrspace(1) %to
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: @within_a_round(
; CHECK: store i32 %value, ptr addrspace(1) %to
define void @within_a_round(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %from = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %from, i64 2
  store i32 %value, ptr addrspace(1) %to
  %next = add i64 %k, 4
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: @far_apart(
; CHECK: store i32 %value, ptr addrspace(1) %to
define void @far_apart(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %from = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %from, i64 1000
  store i32 %value, ptr addrspace(1) %to
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}

; CHECK-LABEL: @at_an_unknown_distance(
; CHECK: store i32 %value, ptr addrspace(1) %to
define void @at_an_unknown_distance(ptr addrspace(1) %row, i64 %n) {
start:
  br label %round
round:
  %k = phi i64 [ 0, %start ], [ %next, %round ]
  %from = getelementptr i32, ptr addrspace(1) %row, i64 %k
  %value = load i32, ptr addrspace(1) %from
  %to = getelementptr i32, ptr addrspace(1) %from, i64 %n
  store i32 %value, ptr addrspace(1) %to
  %next = add i64 %k, 1
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}
