; RUN: spoke-opt -p cuda-ask-for-unrolling %s | FileCheck %s

; Longer bodies get fewer copies.
; DEFINE: %{lengthen} = '/^  ; HERE/ { while (n--) print "add i32 1, 1" } 1' %s
; DEFINE: %{ask} = spoke-opt -p cuda-ask-for-unrolling
; RUN: awk -v n=100 %{lengthen} | %{ask} | FileCheck %s --check-prefix=LONG
; RUN: awk -v n=200 %{lengthen} | %{ask} | FileCheck %s --check-prefix=TOO-LONG
; LONG: !{!"llvm.loop.unroll.count", i32 2}
; So do those with many special functions.
; RUN: awk -v n=8 '/^  ; HERE/ { while (n--) print "call float @llvm.nvvm.rsqrt.approx.f(float 2.0)" } 1' %s \
; RUN:   | %{ask} | FileCheck %s --check-prefix=LONG
; With loads from global memory and no store, there are more.
; RUN: sed 's/^  store i64 .i, ptr .at/%%far = load ptr, ptr %%at\n load i64, ptr %%far/' %s | %{ask} \
; RUN:   | FileCheck %s --check-prefix=LOADS
; LOADS: !{!"llvm.loop.unroll.count", i32 32}
; TOO-LONG: @short(
; TOO-LONG-NOT: !llvm.loop
; TOO-LONG: @waits(

; CHECK-LABEL: @short(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[SHORT:![0-9]+]]
define void @short(ptr %at, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store i64 %i, ptr %at
  ; HERE
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @waits(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @waits(ptr %at, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @barrier()
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @swaps(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @swaps(ptr %at, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pair = cmpxchg ptr %at, i32 0, i32 1 monotonic monotonic
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @two_exits(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @two_exits(ptr %at, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %stop = load i1, ptr %at
  br i1 %stop, label %done, label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @user_decides(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[USER:![0-9]+]]
define void @user_decides(ptr %at, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @nested(
; CHECK: br i1 %again, label %inner, label %latch, !llvm.loop
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @nested(ptr %at, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %loop ], [ %later, %inner ]
  store volatile i64 %j, ptr %at
  %later = add i64 %j, 1
  %again = icmp ult i64 %later, %n
  br i1 %again, label %inner, label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @searches(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define i64 @searches(ptr addrspace(1) %table, i64 %first_bit) {
entry:
  br label %loop
loop:
  %bit = phi i64 [ %first_bit, %entry ], [ %next, %loop ]
  %place = phi i64 [ 0, %entry ], [ %found, %loop ]
  %tried = or i64 %place, %bit
  %at = getelementptr i1, ptr addrspace(1) %table, i64 %tried
  %is_later = load i1, ptr addrspace(1) %at
  %found = select i1 %is_later, i64 %tried, i64 %place
  %next = lshr i64 %bit, 1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %found
}

; CHECK-LABEL: @strides_by_group(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[STRIDES:![0-9]+]]
define void @strides_by_group(ptr %at, i32 %n) mustprogress {
entry:
  %size = call range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %at
  %next = add nsw i32 %i, %size
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @barrier() convergent

; CHECK: [[SHORT]] = distinct !{[[SHORT]], [[EIGHT:![0-9]+]]}
; CHECK: [[EIGHT]] = !{!"llvm.loop.unroll.count", i32 8}
; CHECK: [[USER]] = distinct !{[[USER]], [[THREE:![0-9]+]]}
; CHECK: [[THREE]] = !{!"llvm.loop.unroll.count", i32 3}
; CHECK: [[STRIDES]] = distinct !{[[STRIDES]], [[ONE:![0-9]+]]}
; CHECK: [[ONE]] = !{!"llvm.loop.unroll.count", i32 1}
!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 3}}
