; RUN: spoke-opt -p host-masked-accesses %s | FileCheck %s --check-prefixes=CHECK,AVX2
; RUN: sed 's/"+avx2"/"+avx512f"/' %s | spoke-opt -p host-masked-accesses \
; RUN:   | FileCheck %s --check-prefixes=CHECK,AVX512
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Lanes that are off read spare memory, and still give the value that was passed for them.
; CHECK-LABEL: @gather(
; AVX2-NEXT: [[SPARE:%.*]] = alloca <8 x i32>, align 32
; AVX2-NEXT: insertelement <8 x ptr> poison, ptr [[SPARE]]
; AVX2-NEXT: [[SPARES:%.*]] = shufflevector
; AVX2-NEXT: [[SAFE:%.*]] = select <8 x i1> %mask, <8 x ptr> %places, <8 x ptr> [[SPARES]]
; AVX2-NEXT: [[READ:%.*]] = {{.*}}gather{{.*}}(<8 x ptr> align 4 [[SAFE]], <8 x i1> splat (i1 true),
; AVX2-NEXT: select <8 x i1> %mask, <8 x i32> [[READ]], <8 x i32> %old
; AVX512-NEXT: gather{{.*}}(<8 x ptr> align 4 %places, <8 x i1> %mask, <8 x i32> %old)
define <8 x i32> @gather(<8 x ptr> %places, <8 x i1> %mask, <8 x i32> %old) #0 {
  %read = call <8 x i32> @llvm.masked.gather(<8 x ptr> align 4 %places, <8 x i1> %mask,
                                             <8 x i32> %old)
  ret <8 x i32> %read
}

; No instruction set scatters bytes. The spare memory bounds the alignment.
; CHECK-LABEL: @scatter_bytes(
; CHECK: [[SAFE:%.*]] = select <8 x i1> %mask, <8 x ptr> %places,
; CHECK-NEXT: scatter{{.*}}(<8 x i8> %bytes, <8 x ptr> align 32 [[SAFE]], <8 x i1> splat (i1 true))
; CHECK-NEXT: ret void
define void @scatter_bytes(<8 x ptr> %places, <8 x i1> %mask, <8 x i8> %bytes) #0 {
  call void @llvm.masked.scatter(<8 x i8> %bytes, <8 x ptr> align 64 %places, <8 x i1> %mask)
  ret void
}

; A partial pack touches only the elements of its own lanes, and none if all are off.
; CHECK-LABEL: @load_shorts(
; AVX2-NEXT: [[SPARE:%.*]] = alloca <8 x i16>
; AVX2-NEXT: [[BITS:%.*]] = bitcast <8 x i1> %mask to i8
; AVX2-NEXT: [[FULL:%.*]] = icmp eq i8 [[BITS]], -1
; AVX2-NEXT: br i1 [[FULL]], label %[[WHOLE:[0-9]+]],
; AVX2: {{^}}[[WHOLE]]:
; AVX2-NEXT: [[AT_ONCE:%.*]] = load <8 x i16>, ptr %data, align 1
; AVX2: [[LEFT:%.*]] = phi i8 [ [[BITS]],
; AVX2-NEXT: icmp eq i8 [[LEFT]], 0
; AVX2: [[LOWEST:%.*]] = call i8 @llvm.cttz.i8(i8 [[LEFT]], i1 true)
; AVX2-NEXT: [[LANE:%.*]] = zext i8 [[LOWEST]] to i64
; AVX2-DAG: [[FROM:%.*]] = getelementptr i16, ptr %data, i64 [[LANE]]
; AVX2-DAG: [[TO:%.*]] = getelementptr i16, ptr [[SPARE]], i64 [[LANE]]
; AVX2-DAG: [[SHORT:%.*]] = load i16, ptr [[FROM]]
; AVX2: store i16 [[SHORT]], ptr [[TO]]
; AVX2: [[COPIED:%.*]] = load <8 x i16>, ptr [[SPARE]]
; AVX2-NEXT: [[BY_LANES:%.*]] = select <8 x i1> %mask, <8 x i16> [[COPIED]], <8 x i16> %old
; AVX2: phi <8 x i16> [ [[AT_ONCE]], {{.*}} [ [[BY_LANES]],
; AVX512-NEXT: @llvm.masked.load
define <8 x i16> @load_shorts(ptr %data, <8 x i1> %mask, <8 x i16> %old) #0 {
  %read = call <8 x i16> @llvm.masked.load(ptr align 2 %data, <8 x i1> %mask, <8 x i16> %old)
  ret <8 x i16> %read
}

; CHECK-LABEL: @store_bytes(
; AVX2-NEXT: [[SPARE:%.*]] = alloca <8 x i8>
; AVX2: icmp eq i8 {{.*}}, -1
; AVX2: store <8 x i8> %bytes, ptr %data, align 1
; AVX2: store <8 x i8> %bytes, ptr [[SPARE]]
; AVX2-DAG: [[FROM:%.*]] = getelementptr i8, ptr [[SPARE]], i64
; AVX2-DAG: [[TO:%.*]] = getelementptr i8, ptr %data, i64
; AVX2-DAG: [[BYTE:%.*]] = load i8, ptr [[FROM]]
; AVX2: store i8 [[BYTE]], ptr [[TO]]
; AVX2-NOT: @llvm.masked
; AVX512-NEXT: @llvm.masked.store
define void @store_bytes(ptr %data, <8 x i1> %mask, <8 x i8> %bytes) #0 {
  call void @llvm.masked.store(<8 x i8> %bytes, ptr align 1 %data, <8 x i1> %mask)
  ret void
}

; CHECK-LABEL: @words_have_an_instruction(
; CHECK-NEXT: @llvm.masked.load{{.*}} %mask
; CHECK-NEXT: @llvm.masked.store{{.*}} %mask
define void @words_have_an_instruction(ptr %data, <8 x i1> %mask) #0 {
  %read = call <8 x i32> @llvm.masked.load(ptr align 4 %data, <8 x i1> %mask, <8 x i32> poison)
  call void @llvm.masked.store(<8 x i32> %read, ptr align 4 %data, <8 x i1> %mask)
  ret void
}

; CHECK-LABEL: @constant_mask_needs_no_branches(
; CHECK-NEXT: @llvm.masked.store{{.*}} <i1 true, i1 false>
define void @constant_mask_needs_no_branches(ptr %data, <2 x i8> %bytes) #0 {
  call void @llvm.masked.store(<2 x i8> %bytes, ptr align 1 %data, <2 x i1> <i1 true, i1 false>)
  ret void
}
attributes #0 = { "target-features"="+avx2" }
