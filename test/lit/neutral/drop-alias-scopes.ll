; RUN: spoke-opt -p drop-alias-scopes %s | FileCheck %s

; What the types and the parameters say stays.
; CHECK-LABEL: @kernel(ptr noalias %from, ptr %to)
; CHECK-NEXT: %value = load i32, ptr %from, align 4, !tbaa !{{[0-9]+$}}
; CHECK-NEXT: store i32 %value, ptr %to, align 4{{$}}
; CHECK-NEXT: ret void
define void @kernel(ptr noalias %from, ptr %to) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i32, ptr %from, !alias.scope !0, !tbaa !3
  store i32 %value, ptr %to, !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"root"}
