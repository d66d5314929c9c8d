; RUN: spoke-opt -p opencl-attend-barriers %s | FileCheck %s --implicit-check-not='call spir_func void @_Z7barrierj'
; RUN: sed 's/"spoke-fails-before-barrier"//' %s | spoke-opt -p opencl-attend-barriers | FileCheck %s --check-prefix=PLAIN

; CHECK: @kernel(ptr addrspace(1) %{{.*}}, ptr addrspace(3) %
; CHECK: switch i32
; CHECK: ret void
; CHECK: store volatile i32 [[ROUND:%[^,]*]], ptr addrspace(3) [[WORD:%[^,]*]],
; CHECK: call spir_func void @_Z7barrierj(i32 3)
; CHECK: [[SEEN:%.*]] = load volatile i32, ptr addrspace(3) [[WORD]]
; CHECK: icmp eq i32 [[SEEN]], [[ROUND]]
; CHECK: variants: rounds

; PLAIN-COUNT-2: call spir_func void @_Z7barrierj
; PLAIN-NOT: rounds
define spir_kernel void @kernel(ptr addrspace(1) %data) "spoke-fails-before-barrier" {
  %value = load i32, ptr addrspace(1) %data
  %fails = icmp slt i32 %value, 0
  br i1 %fails, label %ends, label %goes_on
goes_on:
  call spir_func void @_Z7barrierj(i32 3)
  store i32 %value, ptr addrspace(1) %data
  call spir_func void @_Z7barrierj(i32 3)
  br label %ends
ends:
  ret void
}
declare spir_func void @_Z7barrierj(i32) convergent
