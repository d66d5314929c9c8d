; RUN: spoke-opt -p cuda-line-tables %s \
; RUN:   | FileCheck %s --implicit-check-not=accessor.hpp --implicit-check-not=DILocalVariable
; RUN: spoke-opt --lower=cuda --set=debug-info=true %s | FileCheck %s --check-prefix=PTX

; CHECK: store volatile i32 1, {{.*}} !dbg [[OWN:![0-9]+]]
; CHECK-NEXT: store volatile i32 2, {{.*}} !dbg [[CALLER:![0-9]+]]
; CHECK-NEXT: store volatile i32 3, {{.*}} !dbg [[NONE:![0-9]+]]
; CHECK-NEXT: ret void, !dbg [[NONE]]
; CHECK: emissionKind: DebugDirectivesOnly
; CHECK: [[NONE]] = !DILocation(line: 0,
; CHECK: [[OWN]] = !DILocation(line: 11, column: 3, scope: [[SCOPE:![0-9]+]])
; CHECK: [[SCOPE]] = !DILexicalBlockFile({{.*}} file: [[FILE:![0-9]+]]
; CHECK: [[FILE]] = !DIFile(filename: "main.cpp", directory: "/project")
; CHECK: [[CALLER]] = !DILocation(line: 12, column: 5, scope: [[SCOPE]])

; `debug` in the target would turn the optimiser of ptxas off.
; PTX: .target sm_90{{$}}
; PTX: .loc [[FILE:[0-9]+]] 11 3
; PTX: .loc [[FILE]] 12 5
; PTX: .file [[FILE]] "/project/main.cpp"
define void @kernel(ptr %arguments) !dbg !4 {
  %out = load ptr, ptr %arguments
    #dbg_value(ptr %out, !6, !DIExpression(), !7)
  store volatile i32 1, ptr %out, !dbg !7
  store volatile i32 2, ptr %out, !dbg !DILocation(line: 40, scope: !5, inlinedAt: !8)
  store volatile i32 3, ptr %out
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "main.cpp", directory: "/project")
!3 = !DIFile(filename: "/usr/include/sycl/accessor.hpp", directory: "")
!4 = distinct !DISubprogram(name: "kernel", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!5 = distinct !DISubprogram(name: "at", file: !3, unit: !0, spFlags: DISPFlagDefinition)
!6 = !DILocalVariable(name: "out", scope: !4)
!7 = !DILocation(line: 11, column: 3, scope: !4)
!8 = !DILocation(line: 12, column: 5, scope: !4)
