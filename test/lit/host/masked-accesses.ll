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
; AVX2-NEXT: [[FROZEN:%.*]] = freeze <8 x i1> %mask
; AVX2-NEXT: [[BITS:%.*]] = bitcast <8 x i1> [[FROZEN]] to i8
; AVX2-NEXT: [[FULL:%.*]] = icmp eq i8 [[BITS]], -1
; AVX2-NEXT: br i1 [[FULL]], label %[[WHOLE:[0-9]+]],
; AVX2: {{^}}[[WHOLE]]:
; AVX2-NEXT: [[AT_ONCE:%.*]] = load <8 x i16>, ptr %data, align 1
; AVX2: [[ON:%.*]] = bitcast <8 x i1> %{{.*}} to i8
; AVX2: [[LEFT:%.*]] = phi i8 [ [[ON]],
; AVX2-NEXT: icmp eq i8 [[LEFT]], 0
; AVX2: [[LOWEST:%.*]] = call i8 @llvm.cttz.i8(i8 [[LEFT]], i1 true)
; AVX2-NEXT: [[LANE:%.*]] = zext i8 [[LOWEST]] to i64
; AVX2-DAG: [[FROM:%.*]] = getelementptr i16, ptr %data, i64 [[LANE]]
; AVX2-DAG: [[TO:%.*]] = getelementptr i16, ptr [[SPARE]], i64 [[LANE]]
; AVX2-DAG: [[SHORT:%.*]] = load i16, ptr [[FROM]]
; AVX2: store i16 [[SHORT]], ptr [[TO]]
; AVX2: [[COPIED:%.*]] = load <8 x i16>, ptr [[SPARE]]
; AVX2-NEXT: [[SOME:%.*]] = select <8 x i1> %mask, <8 x i16> [[COPIED]], <8 x i16> %old
; AVX2: phi <8 x i16> [ [[AT_ONCE]], {{.*}} [ [[SOME]],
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

; AVX2's is slow, so a full pack does without.
; CHECK-LABEL: @words_have_an_instruction(
; AVX2: load <8 x i32>, ptr %data
; AVX2: @llvm.masked.load{{.*}} %mask
; AVX2: store <8 x i32> {{.*}}, ptr %data
; AVX2: @llvm.masked.store{{.*}} %mask
; AVX512-NEXT: @llvm.masked.load{{.*}} %mask
; AVX512-NEXT: @llvm.masked.store{{.*}} %mask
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

; CHECK-LABEL: @mask_from_bits(
; AVX2: [[SIGNS:%.*]] = shl <8 x i32> {{.*}}, <i32 31, i32 30, i32 29,
; AVX2-NEXT: [[MASK:%.*]] = icmp slt <8 x i32> [[SIGNS]], zeroinitializer
; AVX2: select <8 x i1> [[MASK]], <8 x i32>
; AVX512: select <8 x i1> %mask, <8 x i32>
define <8 x i32> @mask_from_bits(i8 %bits, <8 x i32> %a, <8 x i32> %b) #0 {
  %mask = bitcast i8 %bits to <8 x i1>
  br label %later
later:
  %chosen = select <8 x i1> %mask, <8 x i32> %a, <8 x i32> %b
  ret <8 x i32> %chosen
}

; The gaps are masked, since they are other work-items' or lie past the end.
; CHECK-LABEL: @load_every_second(
; CHECK: [[ON:%.*]] = shufflevector <8 x i1> %mask, {{.*}} <i32 0, i32 8, i32 1, i32 8, i32 2,
; CHECK: [[X:%.*]] = call <16 x i32> @llvm.masked.load{{.*}}, <16 x i1> [[ON]],
; CHECK: shufflevector <16 x i32> [[X]], {{.*}} <i32 0, i32 2, i32 4, i32 6, i32 8,
define <8 x i32> @load_every_second(ptr %data, <8 x i1> %mask) #0 {
  %read = call <8 x i32> @llvm.experimental.vp.strided.load(ptr %data, i64 8, <8 x i1> %mask, i32 8)
  ret <8 x i32> %read
}

; CHECK-LABEL: @store_every_second(
; AVX2-NOT: @llvm.masked
; AVX2-COUNT-8: store i32
; AVX512: @llvm.masked.store.v16i32
define void @store_every_second(ptr %data, <8 x i32> %words) #0 {
  call void @llvm.experimental.vp.strided.store(<8 x i32> %words, ptr %data, i64 8,
                                                <8 x i1> splat (i1 true), i32 8)
  ret void
}

; CHECK-LABEL: @backwards(
; CHECK: [[LOWEST:%.*]] = getelementptr i8, ptr %data, i64 -28
; CHECK-NEXT: [[X:%.*]] = load <8 x i32>, ptr [[LOWEST]]
; CHECK-NEXT: shufflevector <8 x i32> [[X]], {{.*}} <i32 7, i32 6,
define <8 x i32> @backwards(ptr %data) #0 {
  %read = call <8 x i32> @llvm.experimental.vp.strided.load(ptr %data, i64 -4,
                                                            <8 x i1> splat (i1 true), i32 8)
  ret <8 x i32> %read
}

; The stride may turn out to be one element. Lanes that are off read spare memory.
; CHECK-LABEL: @any_stride(
; CHECK: [[SPARE:%.*]] = alloca <8 x i32>
; CHECK: icmp ne i64 %stride, 4
; CHECK-COUNT-8: load i32
; CHECK: load <8 x i32>, ptr %data
; CHECK: select i1 {{.*}}, ptr [[SPARE]], !unpredictable
define <8 x i32> @any_stride(ptr %data, i64 %stride, <8 x i1> %mask) #0 {
  %read = call <8 x i32> @llvm.experimental.vp.strided.load(ptr %data, i64 %stride, <8 x i1> %mask,
                                                            i32 8)
  ret <8 x i32> %read
}
attributes #0 = { "target-features"="+avx2" }
