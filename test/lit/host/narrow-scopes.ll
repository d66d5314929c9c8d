; RUN: spoke-opt -p host-narrow-scopes %s | FileCheck %s

; CHECK-LABEL: @local_memory(
; CHECK: atomicrmw add ptr %word, i32 1 syncscope("singlethread") monotonic
; CHECK-NEXT: cmpxchg ptr %word, i32 0, i32 1 syncscope("singlethread") acq_rel acquire
; CHECK-NEXT: load atomic i32, ptr %word syncscope("singlethread") acquire
; CHECK-NEXT: store atomic ptr %global, ptr %local syncscope("singlethread") release
define void @local_memory(ptr %global, i64 %index) {
  %local = call ptr @__spoke_local_memory()
  %word = getelementptr i32, ptr %local, i64 %index
  %old = atomicrmw add ptr %word, i32 1 syncscope("device") monotonic
  %swap = cmpxchg ptr %word, i32 0, i32 1 acq_rel acquire
  %seen = load atomic i32, ptr %word syncscope("workgroup") acquire, align 4
  store atomic ptr %global, ptr %local syncscope("workgroup") release, align 8
  ret void
}

; The address decides, and not the scope or the stored value.
; CHECK-LABEL: @other_memory(
; CHECK: atomicrmw add ptr %global, i32 1 monotonic
; CHECK-NEXT: store atomic ptr %local, ptr %global release
; CHECK: atomicrmw add ptr %either, i32 1 monotonic
define void @other_memory(ptr %global, i1 %choice) {
  %local = call ptr @__spoke_local_memory()
  %old = atomicrmw add ptr %global, i32 1 syncscope("workgroup") monotonic
  store atomic ptr %local, ptr %global syncscope("singlethread") release, align 8
  %either = select i1 %choice, ptr %local, ptr %global
  %other = atomicrmw add ptr %either, i32 1 syncscope("workgroup") monotonic
  ret void
}

; CHECK-LABEL: @fences(
; CHECK-NEXT: fence syncscope("singlethread") acquire
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: fence release
; CHECK-NEXT: fence seq_cst
define void @fences() {
  fence syncscope("subgroup") acquire
  fence syncscope("workgroup") seq_cst
  fence syncscope("device") release
  fence seq_cst
  ret void
}
declare ptr @__spoke_local_memory()
