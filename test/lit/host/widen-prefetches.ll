; RUN: spoke-opt -p host-widen %s | FileCheck %s --implicit-check-not="call void @llvm.prefetch"
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Each work-group has a block, so the next one's is asked for. The user's hint for each lane goes.
; CHECK-LABEL: define void @blocks(
; CHECK: phi
; CHECK: call void @__spoke_fetch_block(i32 0, ptr [[P:%.*]], i64 4096, i64 32)
; CHECK-NEXT: @llvm.masked.load{{.*}}(ptr align 4 [[P]],
; CHECK: call void @__spoke_fetch_block(i32 1,
; CHECK-NEXT: @llvm.masked.store
define void @blocks(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_local_id(i32 0)
  %group = call i64 @__spoke_group_id(i32 0)
  %block = getelementptr [1024 x i32], ptr %a, i64 %group
  %start = getelementptr i32, ptr %block, i64 %i
  call void @llvm.prefetch.p0(ptr %start, i32 0, i32 3, i32 1)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %start, i64 %k
  %x = load i32, ptr %p
  store i32 %x, ptr %start
  %next = add i64 %k, 256
  %again = icmp ult i64 %next, 1024
  br i1 %again, label %loop, label %done
done:
  ret void
}

; That would be too early.
; CHECK-LABEL: define void @huge_blocks(
; CHECK: phi
; CHECK: call void @__spoke_fetch_block(i32 0, ptr [[P:%.*]], i64 128, i64 32)
; CHECK-NEXT: @llvm.masked.load{{.*}}(ptr align 4 [[P]],
; CHECK: call void @__spoke_fetch_block(i32 1,
; CHECK-NEXT: @llvm.masked.store
define void @huge_blocks(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_local_id(i32 0)
  %group = call i64 @__spoke_group_id(i32 0)
  %block = getelementptr [1048576 x i32], ptr %a, i64 %group
  %start = getelementptr i32, ptr %block, i64 %i
  call void @llvm.prefetch.p0(ptr %start, i32 0, i32 3, i32 1)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %start, i64 %k
  %x = load i32, ptr %p
  store i32 %x, ptr %start
  %next = add i64 %k, 256
  %again = icmp ult i64 %next, 1024
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The packs that follow want what lies just beyond.
; CHECK-LABEL: define void @shared_rows(
; CHECK: phi
; CHECK: [[AHEAD:%.*]] = getelementptr i8, ptr [[P:%.*]], i64 128
; CHECK-NEXT: call void @llvm.prefetch.p0(ptr [[AHEAD]],
; CHECK-NEXT: @llvm.masked.load{{.*}}(ptr align 4 [[P]],
define void @shared_rows(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_local_id(i32 0)
  %group = call i64 @__spoke_group_id(i32 0)
  %size = call i64 @__spoke_local_size(i32 0)
  %first = mul i64 %group, %size
  %block = getelementptr i32, ptr %a, i64 %first
  %start = getelementptr i32, ptr %block, i64 %i
  call void @llvm.prefetch.p0(ptr %start, i32 0, i32 3, i32 1)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %start, i64 %k
  %x = load i32, ptr %p
  store i32 %x, ptr %start
  %next = add i64 %k, 256
  %again = icmp ult i64 %next, 1024
  br i1 %again, label %loop, label %done
done:
  ret void
}

; That is in the cache.
; CHECK-LABEL: define void @local_memory(
; CHECK: ret void
define void @local_memory(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_local_id(i32 0)
  %group = call i64 @__spoke_group_id(i32 0)
  %block = call ptr @__spoke_local_memory()
  %start = getelementptr i32, ptr %block, i64 %i
  call void @llvm.prefetch.p0(ptr %start, i32 0, i32 3, i32 1)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %start, i64 %k
  %x = load i32, ptr %p
  store i32 %x, ptr %start
  %next = add i64 %k, 256
  %again = icmp ult i64 %next, 1024
  br i1 %again, label %loop, label %done
done:
  ret void
}

declare i64 @__spoke_local_id(i32) memory(none)
declare i64 @__spoke_group_id(i32) memory(none)
declare i64 @__spoke_local_size(i32) memory(none)
declare ptr @__spoke_local_memory() memory(none)
attributes #0 = { "spoke-lanes"="8" }
