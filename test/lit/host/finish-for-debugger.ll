; RUN: spoke-opt -p host-finish-for-debugger --set debug-info=true %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,EXPOSED
; RUN: spoke-opt -p host-finish-for-debugger %s | FileCheck %s --check-prefixes=CHECK,PLAIN

; CHECK: %variable = alloca i32
; CHECK-NEXT: store volatile i32 1, ptr %variable
; CHECK-NEXT: call void @use(ptr %variable)
; CHECK-NEXT: ret void
define void @kernel() !dbg !3 {
  %variable = alloca i32
  call void @spoke.keep(ptr %variable)
  store volatile i32 1, ptr %variable
  call void @use(ptr %variable)
  ret void
}
declare void @spoke.keep(ptr)
declare void @use(ptr)

; A type leaves a function's scope, but not a namespace.
; EXPOSED: name: "in_function", file:
; PLAIN: name: "in_function", scope:
; CHECK: name: "in_namespace", scope:
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.cpp", directory: "")
!3 = distinct !DISubprogram(name: "kernel", type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{null, !5, !6})
!5 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "in_function", scope: !3, file: !2)
!6 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "in_namespace", scope: !7, file: !2)
!7 = !DINamespace(name: "space", scope: null)
