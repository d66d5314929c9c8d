; DEFINE: %{lower} = spoke-opt -p cuda-atomics %s
; RUN: %{lower} --cpu=sm_50 | FileCheck %s --check-prefixes=CHECK,UNORDERED,SM50
; RUN: %{lower} --cpu=sm_60 | FileCheck %s --check-prefixes=CHECK,UNORDERED,SCOPED
; RUN: %{lower} --cpu=sm_70 | FileCheck %s --check-prefixes=CHECK,ORDERED,SCOPED

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: @relaxed_on_the_device(
; SM50-NEXT: atomicrmw add ptr %at, i32 1 monotonic
; SM50-NEXT: cmpxchg ptr %at, i32 0, i32 1 monotonic monotonic
; SCOPED-NEXT: atomicrmw add ptr %at, i32 1 syncscope("device") monotonic
; SCOPED-NEXT: cmpxchg ptr %at, i32 0, i32 1 syncscope("device") monotonic monotonic
; CHECK-NEXT: ret void
define void @relaxed_on_the_device(ptr %at) {
  %old = atomicrmw add ptr %at, i32 1 syncscope("device") monotonic
  %pair = cmpxchg ptr %at, i32 0, i32 1 syncscope("device") monotonic monotonic
  ret void
}

; An ordered update of the device's scope is also atomic with the host's.
; CHECK-LABEL: @ordered_update(
; UNORDERED-NEXT: call void @llvm.nvvm.membar.gl()
; ORDERED-NEXT: fence syncscope("device") seq_cst
; SM50-NEXT: atomicrmw add ptr %at, i32 1 monotonic
; SCOPED-NEXT: asm sideeffect "atom.sys.add.u32 $0, [$1], $2;", "=r,l,r,~{memory}"(ptr %at, i32 1)
; UNORDERED-NEXT: call void @llvm.nvvm.membar.gl()
; ORDERED-NEXT: fence syncscope("device") acq_rel
; CHECK-NEXT: ret i32
define i32 @ordered_update(ptr %at) {
  %old = atomicrmw add ptr %at, i32 1 syncscope("device") seq_cst
  ret i32 %old
}

; So is a compare-exchange, even if only its failure is ordered.
; CHECK-LABEL: @ordered_compare_exchange(
; CHECK-NEXT: {{membar.gl|fence syncscope\("device"\) acq_rel}}
; CHECK-NEXT: cmpxchg ptr %at, i32 0, i32 1 monotonic monotonic
; CHECK-NEXT: cmpxchg ptr %at, i32 1, i32 2 monotonic monotonic
; CHECK-NEXT: {{membar.gl|fence syncscope\("device"\) acq_rel}}
; CHECK-NEXT: ret void
define void @ordered_compare_exchange(ptr %at) {
  %releases = cmpxchg ptr %at, i32 0, i32 1 syncscope("device") release monotonic
  %acquires = cmpxchg ptr %at, i32 1, i32 2 syncscope("device") monotonic acquire
  ret void
}

; CHECK-LABEL: @loads_and_stores(
; UNORDERED-NEXT: load atomic i32, ptr %at monotonic
; UNORDERED-NEXT: call void @llvm.nvvm.membar.sys()
; UNORDERED-NEXT: call void @llvm.nvvm.membar.gl()
; UNORDERED-NEXT: store atomic i32 %seen, ptr %at {{.*}}monotonic
; ORDERED-NEXT: load atomic i32, ptr %at acquire
; ORDERED-NEXT: store atomic i32 %seen, ptr %at syncscope("device") release
; CHECK-NEXT: ret void
define void @loads_and_stores(ptr %at) {
  %seen = load atomic i32, ptr %at acquire, align 4
  store atomic i32 %seen, ptr %at syncscope("device") release, align 4
  ret void
}

; CHECK-LABEL: @fences(
; UNORDERED-NEXT: membar.cta
; UNORDERED-NEXT: membar.cta
; UNORDERED-NEXT: membar.gl
; UNORDERED-NEXT: membar.sys
; ORDERED-NEXT: fence syncscope("block") acquire
; ORDERED-NEXT: fence syncscope("block") release
; ORDERED-NEXT: fence syncscope("device") acq_rel
; ORDERED-NEXT: fence seq_cst
; CHECK-NEXT: ret void
define void @fences() {
  fence syncscope("subgroup") acquire
  fence syncscope("workgroup") release
  fence syncscope("device") acq_rel
  fence seq_cst
  ret void
}

; No other block can see shared memory. The address decides, and not a value that is stored.
; SCOPED-LABEL: @within_a_block(
; SCOPED-NEXT: atomicrmw add ptr %at, i32 1 syncscope("block") monotonic
; SCOPED-NEXT: {{membar.cta|fence syncscope\("block"\)}}
; SCOPED-NEXT: atomicrmw add ptr addrspace(3) %shared, i32 1 syncscope("block") monotonic
; SCOPED-NEXT: store atomic i32 0, ptr addrspace(3) %shared syncscope("block") monotonic
; SCOPED-NEXT: store atomic ptr addrspace(3) %shared, ptr %at monotonic
define void @within_a_block(ptr %at, ptr addrspace(3) %shared) {
  %group = atomicrmw add ptr %at, i32 1 syncscope("workgroup") acquire
  %system = atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic
  store atomic i32 0, ptr addrspace(3) %shared monotonic, align 4
  store atomic ptr addrspace(3) %shared, ptr %at monotonic, align 8
  ret void
}

; SM50-NOT: atom.sys
; SCOPED-LABEL: @system_operations(
; SCOPED-NEXT: [[NEGATED:%.*]] = sub i64 0, %n
; SCOPED-NEXT: "atom.sys.add.u64 {{.*}}", "=l,l,l,~{memory}"(ptr %at, i64 [[NEGATED]])
; SCOPED-NEXT: "atom.sys.add.f32 {{.*}}", "=f,l,f,~{memory}"
; SCOPED-NEXT: "atom.sys.add.f64 {{.*}}", "=d,l,d,~{memory}"
; SCOPED-NEXT: "atom.sys.and.b32
; SCOPED-NEXT: "atom.sys.or.b32
; SCOPED-NEXT: "atom.sys.xor.b64
; SCOPED-NEXT: "atom.sys.exch.b32
; SCOPED-NEXT: "atom.sys.min.s32
; SCOPED-NEXT: "atom.sys.max.s64
; SCOPED-NEXT: "atom.sys.min.u64
; SCOPED-NEXT: [[GENERIC:%.*]] = addrspacecast ptr addrspace(1) %global to ptr
; SCOPED-NEXT: "atom.sys.max.u32 {{.*}}(ptr [[GENERIC]], i32 1)
define void @system_operations(ptr %at, ptr addrspace(1) %global, i64 %n) {
  atomicrmw sub ptr %at, i64 %n monotonic
  atomicrmw fadd ptr %at, float 1.0 monotonic
  atomicrmw fadd ptr %at, double 1.0 monotonic
  atomicrmw and ptr %at, i32 1 monotonic
  atomicrmw or ptr %at, i32 1 monotonic
  atomicrmw xor ptr %at, i64 1 monotonic
  atomicrmw xchg ptr %at, i32 1 monotonic
  atomicrmw min ptr %at, i32 1 monotonic
  atomicrmw max ptr %at, i64 1 monotonic
  atomicrmw umin ptr %at, i64 1 monotonic
  atomicrmw umax ptr addrspace(1) %global, i32 1 monotonic
  ret void
}

; What PTX has no instruction for is a loop, between the fences.
; SCOPED-LABEL: @by_swaps(
; SCOPED-NEXT: {{membar.sys|fence acq_rel}}
; SCOPED: [[GUESS:%.*]] = phi i32
; SCOPED: call float @llvm.maxnum.f32(
; SCOPED: cmpxchg ptr %at, i32 [[GUESS]], i32 %{{.*}} monotonic monotonic
; SCOPED: br i1
; SCOPED: {{membar.sys|fence acq_rel}}
; SCOPED: cmpxchg ptr %at, i16
; SCOPED: fadd <2 x half>
; SCOPED: cmpxchg ptr %at, i32
define void @by_swaps(ptr %at) {
  atomicrmw fmax ptr %at, float 1.0 acq_rel
  atomicrmw add ptr %at, i16 1 monotonic
  atomicrmw fadd ptr %at, <2 x half> zeroinitializer monotonic
  ret void
}
