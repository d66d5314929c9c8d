; RUN: spoke-opt -p set-aside-alias-scopes %s | FileCheck %s
; RUN: spoke-opt -p set-aside-alias-scopes -p cuda-alias-scopes %s | FileCheck %s --check-prefix=BACK

; What the types and the parameters say stays. No call keeps a scope.
; CHECK-LABEL: @kernel(ptr noalias %from, ptr %to)
; CHECK-NEXT: %value = load i32, ptr %from, align 4, !tbaa !{{[0-9]+}}, !spoke.scope [[SCOPE:![0-9]+$]]
; CHECK-NEXT: call void @barrier(){{$}}
; CHECK-NEXT: store i32 %value, ptr %to, align 4, !spoke.noalias [[SCOPE]]
; BACK: load i32, {{.*}} !alias.scope [[SCOPE:![0-9]+$]]
; BACK: store i32 {{.*}} !noalias [[SCOPE]]
define void @kernel(ptr noalias %from, ptr %to) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i32, ptr %from, !alias.scope !0, !tbaa !3
  call void @barrier(), !noalias !0
  store i32 %value, ptr %to, !noalias !0
  ret void
}

; The promise of one round says nothing of the next.
; CHECK-LABEL: @in_loop(
; CHECK: %value = load i32, ptr %from, align 4{{$}}
; CHECK-NEXT: store i32 %value, ptr %to, align 4{{$}}
define void @in_loop(ptr %from, ptr %to) {
entry:
  br label %round
round:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i32, ptr %from, !alias.scope !0
  store i32 %value, ptr %to, !noalias !0
  br label %round
}

declare void @barrier()

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"root"}
