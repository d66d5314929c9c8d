; RUN: spoke-opt -p ask-for-full-unrolling %s | FileCheck %s

@table = constant [512 x i8] zeroinitializer
@large_table = constant [513 x i8] zeroinitializer

; CHECK-LABEL: @private_array(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[ARRAY:![0-9]+]]
define void @private_array(ptr %out) {
entry:
  %array = alloca [512 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %array, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @constant_table(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[TABLE:![0-9]+]]
define void @constant_table(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr @table, i64 %i
  %value = load i8, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @divides_by_the_counter(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[DIVISOR:![0-9]+]]
define void @divides_by_the_counter(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %divisor = shl i64 1, %i
  %rest = urem i64 %n, %divisor
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @large_array(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @large_array(ptr %out) {
entry:
  %array = alloca [513 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %array, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @large_constant_table(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @large_constant_table(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr @large_table, i64 %i
  %value = load i8, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @global_memory(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @global_memory(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %out, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @divides_the_counter(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @divides_the_counter(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %rest = urem i64 %i, %n
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @index_stays_unknown(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @index_stays_unknown(i64 %n) {
entry:
  %array = alloca [64 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = add i64 %i, %n
  %at = getelementptr i8, ptr %array, i64 %index
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @index_is_loaded(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @index_is_loaded(ptr %out) {
entry:
  %array = alloca [64 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i64, ptr %out, i64 %i
  %index = load i64, ptr %from
  %at = getelementptr i8, ptr %array, i64 %index
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @index_is_constant_already(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @index_is_constant_already(ptr %out) {
entry:
  %array = alloca [64 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %array, i64 1
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @unknown_length(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @unknown_length(i64 %n) {
entry:
  %array = alloca [64 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %array, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @too_long_for_any_target(
; CHECK: br i1 %more, label %loop, label %done{{$}}
define void @too_long_for_any_target(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %rest = urem i64 %n, %i
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @too_long_for_the_host(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[LONG:![0-9]+]]
define void @too_long_for_the_host(ptr %out) {
entry:
  %array = alloca [200 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %array, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 200
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @user_forbids(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[FORBIDDEN:![0-9]+]]
define void @user_forbids(ptr %out) {
entry:
  %array = alloca [64 x i8]
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %array, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @user_asks(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[ASKED:![0-9]+]]
define void @user_asks(ptr %out) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %out, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 32
  br i1 %more, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

; On the host, each such access counts for 16 lanes.
; CHECK-LABEL: @user_asks_with_global_memory(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[COSTLY:![0-9]+]]
define void @user_asks_with_global_memory(ptr %arguments) {
entry:
  %data = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %data, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 32
  br i1 %more, label %loop, label %done, !llvm.loop !2
done:
  ret void
}

; CHECK-LABEL: @user_asks_with_unknown_length(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[OPEN:![0-9]+]]
define void @user_asks_with_unknown_length(ptr %out, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %out, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !3
done:
  ret void
}

; Only unrolling can make the call direct, so it cannot wait for a target.
; CHECK-LABEL: @calls_through_a_table(
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[CALLS:![0-9]+]]
define void @calls_through_a_table() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr ptr, ptr @table, i64 %i
  %callee = load ptr, ptr %at
  call void %callee()
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, 200
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: [[ARRAY]] = distinct !{[[ARRAY]], [[FULL:![0-9]+]]}
; CHECK-DAG: [[FULL]] = !{!"llvm.loop.unroll.full", i32 1}
; CHECK-DAG: [[TABLE]] = distinct !{[[TABLE]], [[FULL]]}
; CHECK-DAG: [[DIVISOR]] = distinct !{[[DIVISOR]], [[FULL]]}
; CHECK-DAG: [[CALLS]] = distinct !{[[CALLS]], [[FULL]]}
; CHECK-DAG: [[FULL_LATER:![0-9]+]] = !{!"spoke.unroll.full", i32 1}
; CHECK-DAG: [[LONG]] = distinct !{[[LONG]], [[FULL_LATER]]}
; CHECK-DAG: [[DISABLE:![0-9]+]] = !{!"llvm.loop.unroll.disable"}
; CHECK-DAG: [[FORBIDDEN]] = distinct !{[[FORBIDDEN]], [[DISABLE]]}
; CHECK-DAG: [[ENABLE:![0-9]+]] = !{!"llvm.loop.unroll.enable"}
; CHECK-DAG: [[ASKED]] = distinct !{[[ASKED]], [[ENABLE]]}
; CHECK-DAG: [[ENABLE_LATER:![0-9]+]] = !{!"spoke.unroll.enable"}
; CHECK-DAG: [[COSTLY]] = distinct !{[[COSTLY]], [[ENABLE_LATER]]}
; CHECK-DAG: [[OPEN]] = distinct !{[[OPEN]], [[ENABLE_LATER]]}
!0 = distinct !{!0, !4}
!1 = distinct !{!1, !5}
!2 = distinct !{!2, !5}
!3 = distinct !{!3, !5}
!4 = !{!"llvm.loop.unroll.disable"}
!5 = !{!"llvm.loop.unroll.enable"}
