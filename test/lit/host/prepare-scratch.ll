; RUN: spoke-opt --kind=nd_range --scratch-slot-bytes=4 -p host-prepare %s | FileCheck %s

; Each collective has a region of its own, and so needs no barrier to release it. A sum in turn is
; an update that the widener makes for all lanes at once.
; CHECK: [[FIRST:%.*]] = call ptr @__spoke_scratch_region(i64 4)
; CHECK-NEXT: store i32 1, ptr [[FIRST]]
; CHECK-NEXT: [[SECOND:%.*]] = call ptr @__spoke_scratch_region(i64 8)
; CHECK-NEXT: atomicrmw add ptr [[SECOND]], i32 5 monotonic
; CHECK-NOT: call void @__spoke_work_group_barrier
; CHECK: "spoke-scratch-bytes"="12"
define void @kernel(ptr %data) {
  %first = call ptr @__spoke_own_scratch(i64 4)
  store i32 1, ptr %first
  call void @__spoke_release_scratch(ptr %first)
  %second = call ptr @__spoke_own_scratch(i64 4)
  %before = call i64 @__spoke_add_in_turn(i64 5, ptr %second, i32 4, i1 false)
  call void @__spoke_release_scratch(ptr %second)
  ret void
}
declare ptr @__spoke_own_scratch(i64)
declare void @__spoke_release_scratch(ptr)
declare i64 @__spoke_add_in_turn(i64, ptr, i32, i1)
