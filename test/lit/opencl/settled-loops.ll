; RUN: spoke-opt -p opencl-settled-loops %s | FileCheck %s

; CHECK-LABEL: @settles(
; CHECK: [[FIRST:%.*]] = phi i1 [ false, %body ], [ true, %start ]
; CHECK: [[STAYS:%.*]] = select i1 [[FIRST]], i1 %stays, i1 false
; CHECK-NEXT: br i1 [[STAYS]]
define void @settles(i64 %id, i64 %size) {
start:
  br label %test
test:
  %index = phi i64 [ %id, %start ], [ %size, %body ]
  %stays = icmp eq i64 %index, 0
  br i1 %stays, label %body, label %end
body:
  br label %test
end:
  call spir_func void @_Z7barrierj(i32 3)
  ret void
}

; CHECK-LABEL: @counts(
; CHECK-NOT: select
; CHECK: ret void
define void @counts(i64 %id, i64 %size) {
start:
  br label %test
test:
  %index = phi i64 [ %id, %start ], [ %next, %test ]
  %next = add i64 %index, %size
  %stays = icmp ult i64 %index, 9
  br i1 %stays, label %test, label %end
end:
  call spir_func void @_Z7barrierj(i32 3)
  ret void
}

declare spir_func void @_Z7barrierj(i32)
