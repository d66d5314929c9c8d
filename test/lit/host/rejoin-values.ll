; RUN: spoke-opt -p host-rejoin-values %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Only the promises of both ways hold.
; CHECK-LABEL: define i64 @one_expression(
; CHECK: done:
; CHECK-NEXT: [[ONCE:%.*]] = mul i64 %n, 12
; CHECK-NEXT: ret i64 [[ONCE]]
define i64 @one_expression(ptr readonly %arguments, i1 %way, i64 %n) #0 {
entry:
  br i1 %way, label %left, label %right
left:
  %x = mul nsw i64 %n, 12
  br label %done
right:
  %y = mul i64 %n, 12
  br label %done
done:
  %either = phi i64 [ %x, %left ], [ %y, %right ]
  ret i64 %either
}

; CHECK-LABEL: define ptr @local_memory(
; CHECK: done:
; CHECK-NEXT: call ptr @__spoke_local_memory()
define ptr @local_memory(ptr readonly %arguments, i1 %way, i64 %n) #0 {
entry:
  br i1 %way, label %left, label %right
left:
  %x = call ptr @__spoke_local_memory()
  br label %done
right:
  %y = call ptr @__spoke_local_memory()
  br label %done
done:
  %either = phi ptr [ %x, %left ], [ %y, %right ]
  ret ptr %either
}

; CHECK-LABEL: define i64 @argument(
; CHECK: done:
; CHECK-NEXT: load i64, ptr %arguments
define i64 @argument(ptr readonly %arguments, i1 %way, i64 %n) #0 {
entry:
  br i1 %way, label %left, label %right
left:
  %x = load i64, ptr %arguments
  br label %done
right:
  %y = load i64, ptr %arguments
  br label %done
done:
  %either = phi i64 [ %x, %left ], [ %y, %right ]
  ret i64 %either
}

; CHECK-LABEL: define i64 @other_memory(
; CHECK: phi i64
define i64 @other_memory(ptr readonly %arguments, i1 %way, i64 %n) #0 {
entry:
  br i1 %way, label %left, label %right
left:
  %x = load i64, ptr @data
  br label %done
right:
  %y = load i64, ptr @data
  br label %done
done:
  %either = phi i64 [ %x, %left ], [ %y, %right ]
  ret i64 %either
}

; CHECK-LABEL: define i64 @other_operands(
; CHECK: phi i64
define i64 @other_operands(ptr readonly %arguments, i1 %way, i64 %n) #0 {
entry:
  br i1 %way, label %left, label %right
left:
  %x = mul i64 %n, 12
  br label %done
right:
  %y = mul i64 %n, 13
  br label %done
done:
  %either = phi i64 [ %x, %left ], [ %y, %right ]
  ret i64 %either
}

@data = external global i64
declare ptr @__spoke_local_memory() memory(none)
attributes #0 = { "spoke-lanes"="8" }
