; RUN: split-file %s %t
; RUN: spoke-opt -p opencl-pin-loads %t/scan.ll | FileCheck %s --check-prefix=SCAN
; RUN: spoke-opt -p opencl-pin-loads %t/tree.ll | FileCheck %s --check-prefix=TREE
; RUN: spoke-opt -p opencl-pin-loads %t/ways.ll | FileCheck %s --check-prefix=WAYS
; RUN: spoke-opt -p opencl-pin-loads %t/safe.ll | FileCheck %s --check-prefix=NONE
; RUN: spoke-opt -p opencl-pin-loads %t/whole.ll | FileCheck %s --check-prefix=NONE
; RUN: spoke-opt -p opencl-pin-loads %t/loop.ll | FileCheck %s --check-prefix=LOOP
; RUN: spoke-opt -p opencl-whole-loops -p opencl-pin-loads --kind=single_task %t/loop.ll \
; RUN:   | FileCheck %s --check-prefix=NONE
; RUN: spoke-opt -p opencl-pin-loads -p opencl-spirv-pins %t/loop.ll \
; RUN:   | FileCheck %s --check-prefix=SPIRV
; RUN: spoke-opt --lower=opencl %t/item.ll > %t/images
; RUN: FileCheck %s --check-prefix=SOURCE < %t/images
; RUN: sed '/^.. image/d' %t/images > %t/item.cl
; RUN: clang -fsyntax-only -w -target spir64 -cl-std=CL1.2 -DPOCL_DEVICE_ADDRESS_BITS %t/item.cl

; NONE: define
; NONE-NOT: {{umin|get_local_size}}

;--- scan.ll
; A scan's result, which is narrowed and kept while a reduction uses the same slots.
; SCAN-LABEL: @scan_and_then_sum(
; SCAN-NEXT: [[SIZE:%.*]] = call {{.*}} @_Z14get_local_sizej(i32 0)
; SCAN-NEXT: [[HIGH:%.*]] = lshr i64 [[SIZE]], 31
; SCAN-NEXT: [[ZERO:%.*]] = mul i64 [[HIGH]],
; SCAN-NEXT: [[ONES:%.*]] = sub i64 [[ZERO]], 1
; SCAN-NEXT: [[LOADED:%.*]] = load i32, ptr addrspace(3) %slot
; SCAN-NEXT: [[NARROW:%.*]] = trunc i64 [[ONES]] to i32
; SCAN-NEXT: [[SAME:%.*]] = call i32 @llvm.umin.i32(i32 [[LOADED]], i32 [[NARROW]])
; SCAN-NEXT: %byte = trunc i32 [[SAME]] to i8
; Nothing changes the sum's slot any more.
; SCAN: %sum = load i8, ptr addrspace(3) %slot
define void @scan_and_then_sum(ptr addrspace(3) %slot, ptr addrspace(1) %out) {
  %scanned = load i32, ptr addrspace(3) %slot
  %byte = trunc i32 %scanned to i8
  call void @_Z7barrierj(i32 3)
  store i32 1, ptr addrspace(3) %slot
  call void @_Z7barrierj(i32 3)
  %sum = load i8, ptr addrspace(3) %slot
  call void @_Z7barrierj(i32 3)
  %both = add i8 %sum, %byte
  store i8 %both, ptr addrspace(1) %out
  ret void
}
declare void @_Z7barrierj(i32)

;--- tree.ll
; The store that changes it stands in a later loop, as in a tree's sum. That loop's own loads are
; used up before its barrier.
; TREE-LABEL: @before_a_tree(
; TREE: [[LOADED:%.*]] = load i8, ptr addrspace(3) %own
; TREE: @llvm.umin.i8(i8 [[LOADED]],
; TREE: round:
; TREE-NOT: umin
; TREE: ret void
define void @before_a_tree(ptr addrspace(3) %own, ptr addrspace(3) %other, ptr addrspace(1) %out) {
entry:
  %kept = load i8, ptr addrspace(3) %own
  br label %round
round:
  %half = phi i32 [ 16, %entry ], [ %next, %round ]
  call void @_Z7barrierj(i32 3)
  %left = load i32, ptr addrspace(3) %own
  %right = load i32, ptr addrspace(3) %other
  %sum = add i32 %left, %right
  store i32 %sum, ptr addrspace(3) %own
  %next = lshr i32 %half, 1
  %ends = icmp eq i32 %next, 0
  br i1 %ends, label %done, label %round
done:
  store i8 %kept, ptr addrspace(1) %out
  ret void
}
declare void @_Z7barrierj(i32)

;--- ways.ll
; A driver may make a value of the branch, and of the private variable.
; WAYS-LABEL: @by_other_ways(
; WAYS: [[BITS:%.*]] = load i32, ptr addrspace(3) %tile
; WAYS: [[SAME:%.*]] = call i32 @llvm.umin.i32(i32 [[BITS]],
; WAYS-NEXT: [[REAL:%.*]] = bitcast i32 [[SAME]] to float
; WAYS-NEXT: store float [[REAL]], ptr %variable
; WAYS-NEXT: [[BITS:%.*]] = load i64, ptr addrspace(3) %tile
; WAYS-NEXT: [[SAME:%.*]] = call i64 @llvm.umin.i64(i64 [[BITS]],
; WAYS-NEXT: [[ADDRESS:%.*]] = inttoptr i64 [[SAME]] to ptr addrspace(1)
; WAYS-NEXT: icmp eq ptr addrspace(1) [[ADDRESS]], null
define void @by_other_ways(ptr addrspace(3) %tile, ptr %variable) {
  %real = load float, ptr addrspace(3) %tile
  store float %real, ptr %variable
  %address = load ptr addrspace(1), ptr addrspace(3) %tile
  %is_null = icmp eq ptr addrspace(1) %address, null
  br i1 %is_null, label %waits, label %ends
waits:
  call void @_Z7barrierj(i32 3)
  store i32 0, ptr addrspace(3) %tile
  br label %ends
ends:
  ret void
}
declare void @_Z7barrierj(i32)

;--- safe.ll
define void @never_repeated(ptr addrspace(3) %tile, ptr addrspace(1) %block,
                            ptr addrspace(2) %table, ptr addrspace(1) %out) {
  %argument = load i32, ptr addrspace(1) %block
  %constant = load i32, ptr addrspace(2) %table
  %polled = load volatile i32, ptr addrspace(3) %tile
  %atomic = load atomic i32, ptr addrspace(3) %tile monotonic, align 4
  %factor = load float, ptr addrspace(3) %tile
  %product = call float @llvm.fmuladd.f32(float %factor, float %factor, float 1.0)
  call void @_Z7barrierj(i32 3)
  store i32 %argument, ptr addrspace(3) %tile
  store i32 %constant, ptr addrspace(1) %out
  store i32 %polled, ptr addrspace(1) %out
  store i32 %atomic, ptr addrspace(1) %out
  store float %product, ptr addrspace(1) %out
  ret void
}
declare void @_Z7barrierj(i32)

;--- whole.ll
define void @never_cut(ptr addrspace(3) %tile, i1 %wanted) {
  %old = load i32, ptr addrspace(3) %tile
  store i32 0, ptr addrspace(3) %tile
  br i1 %wanted, label %restores, label %ends
restores:
  store i32 %old, ptr addrspace(3) %tile
  br label %ends
ends:
  ret void
}

;--- loop.ll
; PoCL gives the loop barriers of its own.
; LOOP: [[LOADED:%.*]] = load i64, ptr addrspace(1) %data
; LOOP-NEXT: [[SAME:%.*]] = call i64 @llvm.umin.i64(i64 [[LOADED]],
; LOOP: store i64 [[SAME]]
; SPIRV: [[KNOWN:%.*]] = call {{.*}}__spirv_SpecConstant{{.*}}(i32 0, i64 -1)
; SPIRV: [[LOADED:%.*]] = load i64, ptr addrspace(1) %data
; SPIRV-NEXT: [[ONES:%.*]] = or i64 {{.*}}, [[KNOWN]]
; SPIRV-NEXT: [[LESS:%.*]] = icmp ult i64 [[LOADED]], [[ONES]]
; SPIRV-NEXT: [[SAME:%.*]] = select i1 [[LESS]], i64 [[LOADED]], i64 [[ONES]]
; SPIRV: store i64 [[SAME]]
define void @has_no_barrier(i64 %word, i64 %rounds) {
entry:
  %data = inttoptr i64 %word to ptr addrspace(1)
  %before = load i64, ptr addrspace(1) %data
  br label %round
round:
  %k = phi i64 [ 0, %entry ], [ %next, %round ]
  store i64 %k, ptr addrspace(1) %data
  %next = add i64 %k, 1
  %ends = icmp eq i64 %next, %rounds
  br i1 %ends, label %done, label %round
done:
  store i64 %before, ptr addrspace(1) %data
  ret void
}

;--- item.ll
; SOURCE: [[LOADED:v[0-9]+]] = *(local any_ushort *)
; SOURCE: = PINNED([[LOADED]], v
; SOURCE: barrier(
; SOURCE: image: spirv
define void @item(ptr %arguments) {
  %out = load ptr, ptr %arguments
  %tile = call ptr @__spoke_local_memory()
  %kept = load i16, ptr %tile
  call void @__spoke_work_group_barrier()
  store i16 0, ptr %tile
  store i16 %kept, ptr %out
  ret void
}
declare ptr @__spoke_local_memory() memory(none)
declare void @__spoke_work_group_barrier() convergent
