; RUN: spoke-opt -p keep-variables -p sroa %s | FileCheck %s

; A named variable stays in memory, and a temporary does not.
; CHECK: define internal i32 @users(i32 %x) [[APART:#[0-9]+]]
; CHECK-NEXT: %named = alloca i32
; CHECK-NOT: alloca
; CHECK: call void @spoke.keep(ptr %named)
; CHECK-NEXT: store volatile i32 %x, ptr %named
; CHECK-NEXT: load volatile i32, ptr %named
define internal i32 @users(i32 %x) !dbg !10 {
  %named = alloca i32
  %temporary = alloca i32
    #dbg_declare(ptr %named, !11, !DIExpression(), !DILocation(line: 1, scope: !10))
  store i32 %x, ptr %temporary
  %copy = load i32, ptr %temporary
  store i32 %copy, ptr %named
  %value = load i32, ptr %named
  ret i32 %value
}

; CHECK: define internal void @always_inlined() [[INLINED:#[0-9]+]]
define internal void @always_inlined() alwaysinline !dbg !20 {
  ret void
}

; CHECK-LABEL: define internal void @of_a_header() !dbg
; CHECK-NOT: alloca
; CHECK: ret void
define internal void @of_a_header() !dbg !30 {
  %named = alloca i32
    #dbg_declare(ptr %named, !31, !DIExpression(), !DILocation(line: 1, scope: !30))
  ret void
}

; CHECK-LABEL: define internal void @of_a_hierarchical_kernel() !dbg
; CHECK-NOT: alloca
; CHECK: ret void
define internal void @of_a_hierarchical_kernel() !dbg !40 {
  %named = alloca i32
    #dbg_declare(ptr %named, !41, !DIExpression(), !DILocation(line: 1, scope: !40))
  ret void
}

; CHECK-LABEL: define void @undescribed(ptr %arguments) {
define void @undescribed(ptr %arguments) {
  call void @__spoke_work_group_scope()
  call void @of_a_hierarchical_kernel()
  ret void
}

; CHECK-DAG: [[APART]] = { noinline }
; CHECK-DAG: [[INLINED]] = { alwaysinline }

declare void @__spoke_work_group_scope()

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "main.cpp", directory: "/project")
!3 = !DIFile(filename: "/usr/include/sycl/accessor.hpp", directory: "")
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = distinct !DISubprogram(name: "a", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!11 = !DILocalVariable(name: "named", scope: !10, type: !4)
!20 = distinct !DISubprogram(name: "b", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!30 = distinct !DISubprogram(name: "c", file: !3, unit: !0, spFlags: DISPFlagDefinition)
!31 = !DILocalVariable(name: "named", scope: !30, type: !4)
!40 = distinct !DISubprogram(name: "d", file: !2, unit: !0, spFlags: DISPFlagDefinition)
!41 = !DILocalVariable(name: "named", scope: !40, type: !4)
