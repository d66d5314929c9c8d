; RUN: spoke-opt -p choose-inlining %s | FileCheck %s

; CHECK: define internal void @plain() [[INLINED:#[0-9]+]]
define internal void @plain() {
  ret void
}

; CHECK: define internal void @asks_not_to_be() [[APART:#[0-9]+]]
define internal void @asks_not_to_be() noinline {
  ret void
}

; A scope and math need no kernel around them.
; CHECK: define internal void @can_do_without(ptr %at) [[APART]]
define internal void @can_do_without(ptr %at) noinline {
  %scoped = call ptr @__spoke_in_scope(ptr %at, i32 2)
  %sine = call float @__spoke_sin_f32(float 1.0)
  ret void
}

; CHECK: define internal void @waits() [[NEEDED:#[0-9]+]]
define internal void @waits() noinline {
  call void @__spoke_work_group_barrier()
  ret void
}

; CHECK: define internal void @calls_what_waits() [[NEEDED]]
; CHECK-NEXT: call void @waits(){{$}}
define internal void @calls_what_waits() noinline optnone {
  call void @waits() noinline
  ret void
}

; CHECK: define internal void @traps() [[NEEDED]]
define internal void @traps() noinline {
  call void @llvm.trap()
  unreachable
}

; CHECK: define void @kernel(ptr %arguments) [[KERNEL:#[0-9]+]]
define void @kernel(ptr %arguments) {
  call void @calls_what_waits()
  ret void
}

; CHECK-DAG: [[INLINED]] = { alwaysinline }
; CHECK-DAG: [[APART]] = { noinline }
; CHECK-DAG: [[NEEDED]] = { alwaysinline convergent }
; CHECK-DAG: [[KERNEL]] = { convergent }

declare void @__spoke_work_group_barrier()
declare ptr @__spoke_in_scope(ptr, i32)
declare float @__spoke_sin_f32(float)
