; RUN: spoke-opt -p host-drop-atomics %s | FileCheck %s

; CHECK-LABEL: @update(
; CHECK-NEXT: [[OLD:%.*]] = load i32, ptr %word
; CHECK-NEXT: [[NEW:%.*]] = add i32 [[OLD]], 5
; CHECK-NEXT: store i32 [[NEW]], ptr %word
; CHECK-NEXT: ret i32 [[OLD]]
define i32 @update(ptr %word) {
  %old = atomicrmw add ptr %word, i32 5 syncscope("singlethread") seq_cst
  ret i32 %old
}

; CHECK-LABEL: @swap(
; CHECK-NEXT: [[OLD:%.*]] = load i32, ptr %word
; CHECK-NEXT: [[SAME:%.*]] = icmp eq i32 [[OLD]], 3
; CHECK-NEXT: [[NEW:%.*]] = select i1 [[SAME]], i32 4, i32 [[OLD]]
; CHECK-NEXT: store i32 [[NEW]], ptr %word
; CHECK-NOT: cmpxchg
define { i32, i1 } @swap(ptr %word) {
  %result = cmpxchg ptr %word, i32 3, i32 4 syncscope("singlethread") monotonic monotonic
  ret { i32, i1 } %result
}

; CHECK-LABEL: @seen_by_other_threads(
; CHECK-NEXT: atomicrmw add ptr %word, i32 5 monotonic
; CHECK-NEXT: cmpxchg ptr %word, i32 3, i32 4 monotonic
define void @seen_by_other_threads(ptr %word) {
  %old = atomicrmw add ptr %word, i32 5 monotonic
  %result = cmpxchg ptr %word, i32 3, i32 4 monotonic monotonic
  ret void
}

; A plain load can be kept in a register. The others cost nothing as they are.
; CHECK-LABEL: @free_already(
; CHECK-NEXT: load i32
; CHECK-NEXT: fence syncscope("singlethread")
; CHECK-NEXT: store atomic i32
define void @free_already(ptr %word) {
  %old = load atomic i32, ptr %word syncscope("singlethread") monotonic, align 4
  fence syncscope("singlethread") seq_cst
  store atomic i32 %old, ptr %word syncscope("singlethread") monotonic, align 4
  ret void
}
