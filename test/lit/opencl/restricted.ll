; RUN: spoke-opt -p opencl-restricted %s | FileCheck %s --implicit-check-not=scope
; RUN: sed 's/, .spoke.[a-z]* .0//' %s | spoke-opt -p opencl-restricted \
; RUN:   | FileCheck %s --check-prefix=STAYS
; RUN: sed 's/^; WAITS//' %s | spoke-opt -p opencl-restricted | FileCheck %s --check-prefix=STAYS

; A loop of no rounds touches nothing.
; CHECK: entry:
; CHECK-NOT: {{load|store}}
; CHECK: br i1
; CHECK: load i32, ptr %sum
; CHECK: body:
; CHECK-NOT: ptr %sum
; CHECK: br i1
; CHECK: store i32 {{.*}}, ptr %sum

; STAYS: body:
; STAYS: store i32 %new, ptr %sum
; STAYS: br label %round
define void @kernel(ptr %sum, ptr %terms, i64 %count) {
entry:
  br label %round
round:
  %k = phi i64 [ 0, %entry ], [ %next, %body ]
  %goes_on = icmp ult i64 %k, %count
  br i1 %goes_on, label %body, label %done
body:
  %address = getelementptr i32, ptr %terms, i64 %k
  %term = load i32, ptr %address, !spoke.noalias !0
  %old = load i32, ptr %sum, !spoke.scope !0
  %new = add i32 %old, %term
  store i32 %new, ptr %sum, !spoke.scope !0
  %next = add i64 %k, 1
  br label %round
done:
; WAITS call void @barrier()
  ret void
}
declare void @barrier() convergent

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
