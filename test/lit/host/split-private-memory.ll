; RUN: spoke-opt -p host-split-at-barriers %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @llvm.lifetime'
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Each pack's frame keeps the alignment of the one before.
; CHECK: define void @across_a_barrier(ptr %arguments) [[ACROSS:#[0-9]+]]
; CHECK-NOT: alloca
; CHECK: [[OWN:%.*]] = getelementptr inbounds i8, ptr {{.*}}, i64 32
; CHECK-NEXT: call void @use(ptr [[OWN]])
; CHECK: [[OWN:%.*]] = getelementptr inbounds i8, ptr {{.*}}, i64 32
; CHECK: call void @use(ptr [[OWN]])
define void @across_a_barrier(ptr %arguments) {
  %own = alloca [10 x i32], align 32
  call void @llvm.lifetime.start.p0(ptr %own)
  call void @use(ptr %own)
  call void @__spoke_work_group_barrier()
  call void @use(ptr %own)
  call void @llvm.lifetime.end.p0(ptr %own)
  ret void
}

; A frame is aligned to 128, so the array gets 128 bytes to move up in.
; CHECK: define void @overaligned_private_array_across_barrier({{.*}}) [[OVERALIGNED:#[0-9]+]]
; CHECK: [[ROOM:%.*]] = getelementptr inbounds i8, ptr {{.*}}, i64 128
; CHECK-NEXT: [[BITS:%.*]] = ptrtoint ptr [[ROOM]] to i64
; CHECK-NEXT: [[NEGATED:%.*]] = sub i64 0, [[BITS]]
; CHECK-NEXT: [[GAP:%.*]] = and i64 [[NEGATED]], 255
; CHECK-NEXT: [[OWN:%.*]] = getelementptr inbounds i8, ptr [[ROOM]], i64 [[GAP]]
; CHECK: call void @use(ptr [[OWN]])
define void @overaligned_private_array_across_barrier(ptr %arguments) {
  %own = alloca [64 x i32], align 256
  call void @use(ptr %own)
  call void @__spoke_work_group_barrier()
  ret void
}

; CHECK: define void @fits_the_stack(ptr %arguments) [[FITS:#[0-9]+]]
; CHECK-COUNT-2: alloca [16384 x i8]
define void @fits_the_stack(ptr %arguments) {
  %first = alloca [16384 x i8]
  %second = alloca [16384 x i8]
  call void @use(ptr %first)
  call void @use(ptr %second)
  ret void
}

; CHECK: define void @one_byte_more(ptr %arguments) [[MORE:#[0-9]+]]
; CHECK-NOT: alloca
; CHECK: getelementptr inbounds i8, ptr {{.*}}, i64 8
; CHECK: getelementptr inbounds i8, ptr {{.*}}, i64 16392
define void @one_byte_more(ptr %arguments) {
  %first = alloca [16384 x i8]
  %second = alloca [16385 x i8]
  call void @use(ptr %first)
  call void @use(ptr %second)
  ret void
}

; Only a form has a frame.
; CHECK: define internal void @use(ptr %address) {
; CHECK-NEXT: alloca [40000 x i8]
define internal void @use(ptr %address) {
  %own = alloca [40000 x i8]
  store ptr %own, ptr %address
  ret void
}

; A debugger finds the variable through a pointer to the frame, which every entry sets.
; CHECK: define void @described(
; CHECK-NEXT: [[FRAME:%.*]] = alloca ptr
; CHECK-NEXT: call void @spoke.keep(ptr [[FRAME]])
; CHECK: store volatile ptr {{.*}}, ptr [[FRAME]]
; CHECK: switch i32
; CHECK: #dbg_declare(ptr [[FRAME]], {{.*}}, !DIExpression(DW_OP_deref, DW_OP_plus_uconst, 8),
define void @described(ptr %arguments) !dbg !3 {
  %own = alloca i32
    #dbg_declare(ptr %own, !4, !DIExpression(), !DILocation(scope: !3))
  store i32 1, ptr %own
  call void @__spoke_work_group_barrier()
  ret void
}

; CHECK-DAG: attributes [[ACROSS]] = { "spoke-moves-as-one" "spoke-pack-bytes"="96" }
; CHECK-DAG: attributes [[OVERALIGNED]] = { "spoke-moves-as-one" "spoke-pack-bytes"="512" }
; CHECK-DAG: attributes [[FITS]] = { "spoke-thread-bytes"="0" }
; CHECK-DAG: attributes [[MORE]] = { "spoke-thread-bytes"="32777" }
declare void @__spoke_work_group_barrier() convergent
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.cpp", directory: "")
!3 = distinct !DISubprogram(name: "described", spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "own", scope: !3)
