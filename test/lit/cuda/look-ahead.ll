; RUN: spoke-opt -p cuda-look-ahead %s | FileCheck %s

; A longer body gets fewer rounds at once, or none.
; DEFINE: %{lengthen} = '/^  %%sum = / { while (n--) print "store volatile i8 0, ptr %%in" } 1' %s
; RUN: awk -v n=100 %{lengthen} | spoke-opt -p cuda-look-ahead | grep 'fadd float' | count 3
; RUN: awk -v n=200 %{lengthen} | spoke-opt -p cuda-look-ahead | grep 'fadd float' | count 1

; Eight rounds at once, then four, then two, and the loop itself for the last. A step so large that
; the span could wrap, and a bound that saturates, let nothing pass.
; A loop of one round goes straight to that.
; CHECK-LABEL: @sum(
; CHECK: br i1 {{%.*}}, label %{{[0-9]+}}, label %loop
; CHECK: [[I:%.*]] = phi i64 [ 0, %entry ]
; CHECK: [[SECOND:%.*]] = add i64 [[I]], %step
; CHECK-NEXT: [[SPAN:%.*]] = mul i64 %step, 6
; CHECK-DAG: [[BOUND:%.*]] = call i64 @llvm.usub.sat.i64(i64 %n, i64 [[SPAN]])
; CHECK-DAG: icmp ult i64 [[SECOND]], [[BOUND]]
; CHECK-DAG: icmp ult i64 %step, 1152921504606846975
; CHECK: freeze i1
; CHECK-COUNT-8: fadd float
; CHECK: mul i64 %step, 2
; CHECK-COUNT-4: fadd float
; CHECK: mul i64 %step, 0
; CHECK-COUNT-2: fadd float
; CHECK: loop:
; CHECK: br i1 %more, label %loop, label %done, !llvm.loop [[ONCE:![0-9]+]]
; CHECK: done:
; CHECK-NEXT: phi float [ %sum, %loop ], [{{[^]]*}}], [{{[^]]*}}], [{{[^]]*}}]{{$}}
define float @sum(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %before = phi float [ 0.0, %entry ], [ %sum, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %sum = fadd float %before, %value
  %next = add nuw i64 %i, %step
  %more = icmp ule i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi float [ %sum, %loop ]
  ret float %result
}

; The rounds' loads could not pass each other's branches.
; CHECK-LABEL: @either_table(
; CHECK-COUNT-2: load float
; CHECK-NOT: load float
define float @either_table(ptr %arguments, i64 %n, i64 %step, i1 %is_near) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %from = getelementptr float, ptr %in, i64 %i
  br i1 %is_near, label %near, label %far
near:
  %own = load float, ptr %arguments
  br label %join
far:
  %other = load float, ptr %from
  br label %join
join:
  %value = phi float [ %own, %near ], [ %other, %far ]
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi float [ %value, %join ]
  ret float %result
}

; CHECK-LABEL: @falls(
; CHECK: [[SPAN:%.*]] = mul i64 %step, 6
; CHECK: [[BOUND:%.*]] = call i64 @llvm.sadd.sat.i64(i64 %n, i64 [[SPAN]])
; CHECK: icmp sgt i64 %{{.*}}, [[BOUND]]
define void @falls(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load volatile float, ptr %from
  %next = sub i64 %i, %step
  %more = icmp sle i64 %n, %next
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Without a straight line, each round is asked, and the second once before.
; One that never comes may overflow.
; CHECK-LABEL: @doubles(
; CHECK-NOT: {{nuw|sat}}
; CHECK-COUNT-8: freeze i1
; CHECK-NOT: freeze
; CHECK: load volatile
define void @doubles(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load volatile float, ptr %from
  %odd = or i64 %i, 1
  %next = shl nuw i64 %odd, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @equality(
; CHECK-NOT: sat
; CHECK-COUNT-7: icmp ne i64
; CHECK: load volatile
define void @equality(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load volatile float, ptr %from
  %next = add i64 %i, %step
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @narrow_counter(
; CHECK-NOT: sat
; CHECK-COUNT-7: icmp ult i16
; CHECK: load volatile
define void @narrow_counter(ptr %arguments, i16 %n, i16 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i16 %i
  %value = load volatile float, ptr %from
  %next = add i16 %i, %step
  %more = icmp ult i16 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; An exit before the latch must also let the last round pass.
; CHECK-LABEL: @two_exits(
; CHECK: [[SPAN:%.*]] = mul i64 %step, 7
; CHECK: @llvm.usub.sat.i64(i64 1000, i64 [[SPAN]])
; CHECK: [[SPAN:%.*]] = mul i64 %step, 6
; CHECK: @llvm.usub.sat.i64(i64 %n, i64 [[SPAN]])
define void @two_exits(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %is_far = icmp uge i64 %i, 1000
  br i1 %is_far, label %done, label %latch
latch:
  %from = getelementptr float, ptr %in, i64 %i
  %value = load volatile float, ptr %from
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The loads come first, where the two spans of addresses are found to lie apart.
; CHECK-LABEL: @copy(
; CHECK: [[LOAD_LOW:%.*]] = call i64 @llvm.umin.i64(
; CHECK: [[STORE_LOW:%.*]] = call i64 @llvm.umin.i64(
; CHECK-DAG: icmp ule i64 %{{.*}}, [[STORE_LOW]]
; CHECK-DAG: icmp ule i64 %{{.*}}, [[LOAD_LOW]]
; CHECK: br i1
; CHECK-NOT: store
; CHECK: load float
; CHECK-COUNT-7: load float
; CHECK-NOT: load
; CHECK-COUNT-8: store float
; CHECK: br i1
define void @copy(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %to = getelementptr float, ptr %out, i64 %i
  store float %value, ptr %to
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Each round needs an element of its own, which a step of 0 does not give.
; CHECK-LABEL: @in_place(
; CHECK: [[LOW:%.*]] = call i64 @llvm.umin.i64(
; CHECK: [[SPAN:%.*]] = sub i64 %{{.*}}, [[LOW]]
; CHECK: icmp uge i64 [[SPAN]], 28
; CHECK-COUNT-8: load float
; CHECK-NOT: load
; CHECK-COUNT-8: store float
define void @in_place(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  store float %value, ptr %from
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; This is no update in place, so the spans are compared, and never lie apart.
; CHECK-LABEL: @stores_then_loads(
; CHECK-NOT: icmp uge
; CHECK-COUNT-2: icmp ule
define void @stores_then_loads(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  store float 1.0, ptr %from
  %value = load float, ptr %from
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; In the rest, the rounds run together but keep their order.

; CHECK-LABEL: @scatters(
; CHECK: freeze
; CHECK-NOT: ptrtoint
; CHECK: ret void
define void @scatters(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %index = fptoui float %value to i64
  %to = getelementptr float, ptr %out, i64 %index
  store float %value, ptr %to
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @stores_sometimes(
; CHECK: freeze
; CHECK-NOT: ptrtoint
; CHECK: ret void
define void @stores_sometimes(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %is_zero = fcmp oeq float %value, 0.0
  br i1 %is_zero, label %store, label %latch
store:
  %to = getelementptr float, ptr %out, i64 %i
  store float %value, ptr %to
  br label %latch
latch:
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @loads_sometimes(
; CHECK: freeze
; CHECK-NOT: ptrtoint
; CHECK: ret void
define void @loads_sometimes(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %is_odd = trunc i64 %i to i1
  br i1 %is_odd, label %load, label %latch
load:
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  br label %latch
latch:
  %moved = phi float [ 0.0, %loop ], [ %value, %load ]
  %to = getelementptr float, ptr %out, i64 %i
  store float %moved, ptr %to
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @volatile_store(
; CHECK: freeze
; CHECK-NOT: ptrtoint
; CHECK: ret void
define void @volatile_store(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %to = getelementptr float, ptr %out, i64 %i
  store volatile float %value, ptr %to
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @atomic_load(
; CHECK: freeze
; CHECK-NOT: ptrtoint
; CHECK: ret void
define void @atomic_load(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load atomic float, ptr %from unordered, align 4
  %to = getelementptr float, ptr %out, i64 %i
  store float %value, ptr %to
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fence(
; CHECK: freeze
; CHECK-NOT: ptrtoint
; CHECK: ret void
define void @fence(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  fence acquire
  %to = getelementptr float, ptr %out, i64 %i
  store float %value, ptr %to
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @other_address_space(
; CHECK: freeze
; CHECK-NOT: ptrtoint
; CHECK: ret void
define void @other_address_space(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr addrspace(3), ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %to = getelementptr float, ptr addrspace(3) %out, i64 %i
  store float %value, ptr addrspace(3) %to
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @too_many_comparisons(
; CHECK: freeze
; CHECK-NOT: ptrtoint
; CHECK: ret void
define void @too_many_comparisons(ptr %arguments, i64 %n, i64 %step) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %to = getelementptr float, ptr %out, i64 %i
  store float %value, ptr %to
  store float %value, ptr %to
  store float %value, ptr %to
  store float %value, ptr %to
  store float %value, ptr %to
  store float %value, ptr %to
  store float %value, ptr %to
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK: [[ONCE]] = distinct !{[[ONCE]], [[COUNT:![0-9]+]]}
; CHECK: [[COUNT]] = !{!"llvm.loop.unroll.count", i32 1}
