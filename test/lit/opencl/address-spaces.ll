; RUN: spoke-opt -p opencl-address-spaces -p 'function(early-cse,dce)' %s | FileCheck %s

; Pointers of one space stay pointers, and claim no alignment that a driver may not give.
; CHECK-LABEL: @plain(
; CHECK-NOT: ptrtoint
; CHECK: alloca { [8 x i64] }, align 16
; CHECK: load i32, ptr addrspace(3) %local, align 16
; CHECK: select i1 %which, ptr addrspace(1) %global, ptr addrspace(1) null
; CHECK-NOT: ptrtoint
define void @plain(ptr addrspace(1) %global, ptr addrspace(3) %local, i1 %which) {
  %own = alloca [16 x i32], align 256
  %near = addrspacecast ptr addrspace(3) %local to ptr
  %far = addrspacecast ptr addrspace(1) %global to ptr
  %value = load i32, ptr %near, align 128
  %maybe = select i1 %which, ptr %far, ptr null
  store i32 %value, ptr %own
  store i32 %value, ptr %maybe
  ret void
}

; CHECK-LABEL: @private_or_null(
; CHECK: [[BITS:%.*]] = select i1 %which, i64 1152921504606846976, i64 0
; CHECK: icmp eq i64 [[BITS]], 0
define i1 @private_or_null(i1 %which) {
  %own = alloca i32
  %maybe = select i1 %which, ptr %own, ptr null
  %is_null = icmp eq ptr %maybe, null
  ret i1 %is_null
}

; No private address passes through an integer.
; CHECK-LABEL: @compared(
; CHECK-NOT: ptrtoint
; CHECK: icmp ult i64
define i1 @compared(i64 %a, i64 %b) {
  %own = alloca [24 x i32]
  %first = getelementptr i8, ptr %own, i64 %a
  %last = getelementptr i8, ptr %own, i64 %b
  %before = icmp ult ptr %first, %last
  ret i1 %before
}

; A local address counts from a multiple of 128. Whatever is not near its tag is global, such as
; 0xfffffffffff10000.
; CHECK-LABEL: @mixed(
; CHECK: [[SKEW:%.*]] = and i64 %{{.*}}, 127
; CHECK: sub i64 %{{.*}}, [[SKEW]]
; CHECK: [[RAISED:%.*]] = add i64 [[EITHER:%.*]], 576460752303423488
; CHECK: [[TAG:%.*]] = lshr i64 [[RAISED]], 60
; CHECK: icmp eq i64 [[TAG]], 2
; CHECK: add i64 %{{.*}}, [[SKEW]]
; CHECK: load atomic i32, ptr addrspace(3) %{{.*}} syncscope("workgroup")
; CHECK: inttoptr i64 [[EITHER]] to ptr addrspace(1)
; CHECK: load atomic i32, ptr addrspace(1) %{{.*}} syncscope("device")
define i32 @mixed(ptr addrspace(1) %global, ptr addrspace(3) %local, i1 %which) {
  %near = addrspacecast ptr addrspace(3) %local to ptr
  %far = addrspacecast ptr addrspace(1) %global to ptr
  %either = select i1 %which, ptr %near, ptr %far
  %value = load atomic i32, ptr %either syncscope("device") monotonic, align 4
  ret i32 %value
}

; CHECK-LABEL: @private_atomics(
; CHECK-NOT: {{atomicrmw|cmpxchg|llvm.smax}}
; CHECK: ret i1
define i1 @private_atomics(i32 %x) {
  %own = alloca i32
  %old = atomicrmw max ptr %own, i32 %x monotonic
  %pair = cmpxchg ptr %own, i32 %old, i32 1 monotonic monotonic
  %swapped = extractvalue { i32, i1 } %pair, 1
  ret i1 %swapped
}
