; RUN: split-file %s %t
; RUN: spoke-opt --kind=nd_range -p cuda-entry-points %t/sum.ll | FileCheck %s --check-prefix=DEEP
; RUN: spoke-opt --kind=nd_range -p cuda-entry-points -p always-inline -p 'function(simplifycfg,loop-simplify,lcssa)' -p cuda-look-ahead %t/sum.ll | FileCheck %s --check-prefix=ROUNDS
; RUN: spoke-opt --kind=nd_range -p cuda-entry-points %t/search.ll | FileCheck %s --check-prefix=PLAIN
; RUN: spoke-opt --kind=nd_range -p cuda-entry-points %t/stores.ll | FileCheck %s --check-prefix=PLAIN
; RUN: spoke-opt -p 'function(loop-simplify,lcssa)' -p cuda-look-ahead %t/search.ll | FileCheck %s --check-prefix=ONCE

; DEEP: define ptx_kernel void @kernel_deep({{.*}} [[ATTRIBUTES:#[0-9]+]]
; DEEP: attributes [[ATTRIBUTES]] = {{.*}}"nvvm.maxntid"="512" "nvvm.minctasm"="1"
; DEEP: variants: narrow deep

; Loops of 32, 8 and 2 rounds stand before the loop itself.
; ROUNDS-LABEL: @kernel_deep(
; ROUNDS-COUNT-43: %value{{.*}} = load
; ROUNDS-NOT: %value{{.*}} = load
; ROUNDS: ret void

; PLAIN-NOT: @kernel_deep

; A load whose place follows from the last one's value cannot start before that has ended.
; ONCE: %value = load
; ONCE-NOT: load

;--- sum.ll
define void @kernel(ptr %arguments) {
entry:
  %from = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %count = load i32, ptr %field
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  %sum = phi i32 [ 0, %entry ], [ %total, %round ]
  %place = getelementptr [64 x i32], ptr %from, i32 %i
  %value = load i32, ptr %place
  %total = add i32 %sum, %value
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %round, label %end
end:
  store i32 %total, ptr %from
  ret void
}

;--- search.ll
define void @kernel(ptr %arguments) {
entry:
  %from = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %count = load i32, ptr %field
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  %sum = phi i32 [ 0, %entry ], [ %total, %round ]
  %place = getelementptr [64 x i32], ptr %from, i32 %sum
  %value = load i32, ptr %place
  %total = add i32 %sum, %value
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %round, label %end
end:
  store i32 %total, ptr %from
  ret void
}

;--- stores.ll
define void @kernel(ptr %arguments) {
entry:
  %from = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %count = load i32, ptr %field
  br label %round
round:
  %i = phi i32 [ 0, %entry ], [ %next, %round ]
  %sum = phi i32 [ 0, %entry ], [ %total, %round ]
  %place = getelementptr [64 x i32], ptr %from, i32 %i
  %value = load i32, ptr %place
  %total = add i32 %sum, %value
  store i32 %total, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %count
  br i1 %more, label %round, label %end
end:
  store i32 %total, ptr %from
  ret void
}
