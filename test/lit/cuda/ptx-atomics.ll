; RUN: spoke-opt --lower=cuda --set=cuda-archs=all %s | FileCheck %s --implicit-check-not=image:

; CHECK-LABEL: image: ptx sm_90

; CHECK-LABEL: image: ptx sm_70
; CHECK: atom.sys.add.u32
; CHECK: fence.acq_rel.gpu
; CHECK-NEXT: atom.relaxed.sys{{(.global)?}}.cas.b32
; CHECK-NEXT: fence.acq_rel.gpu
; CHECK: atom.relaxed.gpu{{(.global)?}}.cas.b64
; CHECK: ld.acquire.gpu

; An sm_60 GPU has atomics of the system's scope, so this kernel gets an image for it.
; CHECK-LABEL: image: ptx sm_60
; CHECK: atom.sys.add.u32
; CHECK: membar.gl
; CHECK-NEXT: atom.sys{{(.global)?}}.cas.b32
; CHECK-NEXT: membar.gl
; CHECK: atom.gpu{{(.global)?}}.cas.b64

; CHECK-LABEL: image: ptx sm_50
; CHECK-NOT: atom{{.*}}.sys
; CHECK: membar.gl
; CHECK-NEXT: atom{{(.global)?}}.cas.b32
; CHECK-NEXT: membar.gl
define void @kernel(ptr %arguments) {
  %at = load ptr, ptr %arguments
  %old = atomicrmw add ptr %at, i32 1 monotonic
  %ordered = cmpxchg ptr %at, i32 %old, i32 1 syncscope("device") acq_rel acquire
  %relaxed = cmpxchg ptr %at, i64 0, i64 1 syncscope("device") monotonic monotonic
  %seen = load atomic i32, ptr %at syncscope("device") acquire, align 4
  ret void
}
