; RUN: spoke-opt -p cuda-prefetch %s | FileCheck %s

; Each line below changes the loop so that it gets none.
; DEFINE: %{none} = %s | spoke-opt -p cuda-prefetch | not grep 'asm sideeffect'
; RUN: sed '/^  call .*barrier/d' %{none}
; RUN: sed 's/add i64 %%i, %%step/add i64 %%i, 1/' %{none}
; RUN: sed 's/add i64 %%i, %%step/mul i64 %%i, %%step/' %{none}
; RUN: sed 's/icmp ult i64 %%next, %%n/icmp ult i32 %%first, %%second/' %{none}
; RUN: sed 's/= load i32/= load volatile i32/' %{none}

; CHECK-LABEL: {{^}}start:
; CHECK: [[BYTES:%.*]] = shl i64 %step, 2
; CHECK-LABEL: {{^}}round:
; CHECK: [[NEXT:%.*]] = add i64 %i, %step
; CHECK-NEXT: [[TEST:%.*]] = icmp ult i64 [[NEXT]], %n
; CHECK-NEXT: [[GOES_ON:%.*]] = freeze i1 [[TEST]]
; CHECK: %first = load i32
; CHECK-NEXT: [[AHEAD:%.*]] = getelementptr i8, ptr %at, i64 [[BYTES]]
; CHECK-NEXT: call void asm sideeffect "@$0 prefetch.L2 [$1];", "b,l"(i1 [[GOES_ON]], ptr [[AHEAD]])
; Its neighbour comes with it.
; CHECK-NOT: asm
define void @rows(ptr %arguments, i64 %step, i64 %n) {
start:
  %in = load ptr, ptr %arguments
  br label %round
round:
  %i = phi i64 [ 0, %start ], [ %next, %round ]
  %at = getelementptr i32, ptr %in, i64 %i
  %first = load i32, ptr %at
  %beside = getelementptr i8, ptr %at, i64 4
  %second = load i32, ptr %beside
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %next = add i64 %i, %step
  %stays = icmp ult i64 %next, %n
  br i1 %stays, label %round, label %end
end:
  ret void
}
