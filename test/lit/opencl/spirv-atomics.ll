; RUN: spoke-opt -p opencl-spirv-atomics %s | FileCheck %s

; 776 and 784 name local and global memory. Scope 1 is the device, and 2 the work-group.
; CHECK-LABEL: @kernel(
; CHECK-NEXT: __spirv_MemoryBarrierjj(i32 1, i32 776)
; CHECK-NEXT: __spirv_MemoryBarrierjj(i32 2, i32 784)
; CHECK-NEXT: __spirv_AtomicLoadPU3AS1mjj(ptr addrspace(1) %global, i32 1, i32 0)
; CHECK-NEXT: __spirv_AtomicStorePU3AS3jjjj(ptr addrspace(3) %local, i32 2, i32 0, i32 7)
; CHECK-NEXT: atomicrmw add
; CHECK-NEXT: load volatile
define void @kernel(ptr addrspace(1) %global, ptr addrspace(3) %local) {
  fence syncscope("device") acquire
  fence syncscope("workgroup") seq_cst
  %seen = load atomic i64, ptr addrspace(1) %global syncscope("device") monotonic, align 8
  store atomic i32 7, ptr addrspace(3) %local syncscope("workgroup") monotonic, align 4
  %count = atomicrmw add ptr addrspace(1) %global, i32 1 syncscope("device") monotonic
  %plain = load volatile i32, ptr addrspace(1) %global
  ret void
}
