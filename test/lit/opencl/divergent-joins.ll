; RUN: spoke-opt -p opencl-divergent-joins %s | FileCheck %s

; CHECK-LABEL: @parted(
; CHECK-DAG: mul i64 %{{.*}}, 1{{$}}
; CHECK-DAG: mul i64 %{{.*}}, 2{{$}}
; CHECK-DAG: get_global_id
; CHECK: [[FIRST:%.*]] = xor i32 1, %
; CHECK: [[SECOND:%.*]] = add i32 2, %
; CHECK: [[THIRD:%.*]] = xor i32 1, %
; CHECK: phi i32 [ [[FIRST]], %start ], [ [[SECOND]], %outer ], [ [[THIRD]], %inner ]
define i32 @parted(i64 %size, i1 %shared) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %parts = icmp eq i64 %id, 0
  br i1 %parts, label %outer, label %end
outer:
  br i1 %shared, label %inner, label %end
inner:
  br label %end
end:
  %choice = phi i32 [ 1, %start ], [ 2, %outer ], [ 1, %inner ]
  ret i32 %choice
}

; CHECK-LABEL: @together(
; CHECK: phi i32 [ 1, %start ], [ 2, %outer ], [ 1, %inner ]
define i32 @together(i64 %size, i1 %shared) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %parts = icmp eq i64 %size, 0
  br i1 %parts, label %outer, label %end
outer:
  br i1 %shared, label %inner, label %end
inner:
  br label %end
end:
  %choice = phi i32 [ 1, %start ], [ 2, %outer ], [ 1, %inner ]
  ret i32 %choice
}

; CHECK-LABEL: @plain(
; CHECK: phi i32 [ 1, %start ], [ 2, %arm ]
define i32 @plain() {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %parts = icmp eq i64 %id, 0
  br i1 %parts, label %arm, label %end
arm:
  br label %end
end:
  %choice = phi i32 [ 1, %start ], [ 2, %arm ]
  ret i32 %choice
}

; CHECK-LABEL: @tested_in_and_after_a_loop(
; CHECK: [[COPY:%.*]] = xor i1 %is_first, %
; CHECK-NEXT: br i1 [[COPY]]
; CHECK: [[OTHER:%.*]] = xor i1 %is_first, %
; CHECK-NEXT: select i1 [[OTHER]]
define i32 @tested_in_and_after_a_loop(ptr addrspace(1) %out, i1 %again) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %is_first = icmp eq i64 %id, 0
  br label %round
round:
  br i1 %is_first, label %write, label %next
write:
  store i32 1, ptr addrspace(1) %out
  br label %next
next:
  br i1 %again, label %round, label %end
end:
  %choice = select i1 %is_first, i32 34, i32 33
  ret i32 %choice
}

declare spir_func i64 @_Z12get_local_idj(i32)

; The driver would make a phi of this select, and of the one behind the loop.
; CHECK-LABEL: @selects(
; CHECK: [[COPY:%.*]] = xor i1 %parts,
; CHECK: %step = select i1 [[COPY]]
; CHECK: %last = select i1 %parts
define i32 @selects(i32 %rounds) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %parts = icmp eq i64 %id, 0
  br label %loop
loop:
  %count = phi i32 [ 0, %start ], [ %next, %loop ]
  %step = select i1 %parts, i32 1, i32 2
  %next = add i32 %count, %step
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %loop, label %end
end:
  %last = select i1 %parts, i32 31, i32 32
  ret i32 %last
}

; Only the driver finds that the first flag is the same in each round.
; CHECK-LABEL: @selects_by_loads(
; CHECK: [[COPY:%.*]] = xor i1 %is_set,
; CHECK: [[MIXED:%.*]] = xor i32 1,
; CHECK: [[KEPT:%.*]] = xor i32 %value,
; CHECK-NEXT: %set = select i1 [[COPY]], i32 [[MIXED]], i32 [[KEPT]]
; CHECK: %new = select i1 %is_new, i32 2, i32 %set
define i32 @selects_by_loads(ptr addrspace(1) %flags, i32 %rounds) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr i8, ptr addrspace(1) %flags, i64 %id
  br label %loop
loop:
  %count = phi i32 [ 0, %start ], [ %next, %loop ]
  %value = phi i32 [ 7, %start ], [ %new, %loop ]
  %flag = load i8, ptr addrspace(1) %own
  %is_set = icmp eq i8 %flag, 0
  %set = select i1 %is_set, i32 1, i32 %value
  %moving = getelementptr i8, ptr addrspace(1) %own, i32 %count
  %other_flag = load i8, ptr addrspace(1) %moving
  %is_new = icmp eq i8 %other_flag, 0
  %new = select i1 %is_new, i32 2, i32 %set
  %next = add i32 %count, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %loop, label %end
end:
  ret i32 %new
}

; The driver copies this loop for each way, and a sub-group's id is no id of an item.
; CHECK-LABEL: @plain_in_a_loop(
; CHECK: = add i32 %group, %
; CHECK: %moving = phi i32 [ 3, %next ], [ 4, %other ]
define i32 @plain_in_a_loop(i32 %rounds) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %own = trunc i64 %id to i32
  br label %loop
loop:
  %count = phi i32 [ 0, %start ], [ %more, %last ]
  %parts = icmp eq i32 %own, 0
  br i1 %parts, label %arm, label %next
arm:
  %group = call spir_func i32 @_Z16get_sub_group_idv()
  br label %next
next:
  %fixed = phi i32 [ 1, %loop ], [ %group, %arm ]
  %is_turn = icmp eq i32 %own, %count
  br i1 %is_turn, label %other, label %last
other:
  br label %last
last:
  %moving = phi i32 [ 3, %next ], [ 4, %other ]
  %more = add i32 %count, 1
  %again = icmp ult i32 %more, %rounds
  br i1 %again, label %loop, label %end
end:
  %sum = add i32 %fixed, %moving
  ret i32 %sum
}

declare spir_func i32 @_Z16get_sub_group_idv()

; In the loop's copy for the first item, the total is computed from no id.
; CHECK-LABEL: @from_an_id_on_the_other_way(
; CHECK: [[KEPT:%.*]] = xor i64 %total, %
; CHECK: [[GROWN:%.*]] = add i64 %grown, %
; CHECK: %next_total = phi i64 [ [[KEPT]], %others ], [ [[GROWN]], %first ]
define i64 @from_an_id_on_the_other_way(i1 %again) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  br label %round
round:
  %total = phi i64 [ 1, %start ], [ %next_total, %next ]
  %step = phi i64 [ 1, %start ], [ %next_step, %next ]
  %is_first = icmp eq i64 %id, 0
  br i1 %is_first, label %first, label %others
others:
  br label %next
first:
  %grown = add i64 %total, %step
  br label %next
next:
  %next_total = phi i64 [ %total, %others ], [ %grown, %first ]
  %next_step = phi i64 [ %id, %others ], [ %step, %first ]
  br i1 %again, label %round, label %end
end:
  ret i64 %next_total
}

; The driver would know %is_odd in each copy of the loop, though the branch has a test of its own.
; CHECK-LABEL: @tested_twice(
; CHECK: [[COPY:%.*]] = xor i1 %is_even,
; CHECK-NEXT: br i1 [[COPY]], label %next, label %odd
define i1 @tested_twice(ptr addrspace(1) %out, i1 %again) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  br label %round
round:
  %found = phi i1 [ true, %start ], [ %still, %next ]
  %bit = and i64 %id, 1
  %is_even = icmp eq i64 %bit, 0
  br i1 %is_even, label %next, label %odd
odd:
  store i32 1, ptr addrspace(1) %out
  br label %next
next:
  %is_odd = icmp ne i64 %bit, 0
  %still = and i1 %found, %is_odd
  br i1 %again, label %round, label %end
end:
  ret i1 %still
}

; All items must meet at one barrier, so there can be no copy of this loop.
; CHECK-LABEL: @around_a_barrier(
; CHECK-NOT: xor
; CHECK: ret void
define void @around_a_barrier(ptr addrspace(3) %out, i1 %again) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  br label %round
round:
  %is_first = icmp eq i64 %id, 0
  %value = select i1 %is_first, i32 1, i32 2
  store i32 %value, ptr addrspace(3) %out
  call void @_Z7barrierj(i32 3)
  br i1 %again, label %round, label %end
end:
  ret void
}

declare void @_Z7barrierj(i32)

; CHECK-LABEL: @a_sum_under_a_guard(
; CHECK: br i1 %again, label %round, label %[[BEHIND:[^ ]+]]
; CHECK: [[BEHIND]]:
; CHECK: add i32 %grown,
define i32 @a_sum_under_a_guard(i1 %again) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %is_first = icmp eq i64 %id, 0
  br i1 %is_first, label %round, label %end
round:
  %sum = phi i32 [ 0, %start ], [ %grown, %round ]
  %grown = add i32 %sum, 3
  br i1 %again, label %round, label %end
end:
  %result = phi i32 [ 0, %start ], [ %grown, %round ]
  ret i32 %result
}

; The driver would add a choice of 11 and 38 behind the join, and choose between 1 and 0 to load.
; CHECK-LABEL: @made_by_the_driver(
; CHECK: store i32 1, ptr %own
; CHECK: [[STORED:%.*]] = xor i32 0, %
; CHECK-NEXT: store i32 [[STORED]], ptr %own
; CHECK: [[ONE:%.*]] = xor i64 %one, %
; CHECK: [[OTHER:%.*]] = add i64 %other, %
; CHECK: %result = phi i64 [ [[ONE]], %behind ], [ [[OTHER]], %short ]
define i64 @made_by_the_driver(ptr %own, i1 %again) {
start:
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  store i32 1, ptr %own
  %is_first = icmp eq i64 %id, 0
  br i1 %is_first, label %round, label %short
round:
  store i32 0, ptr %own
  br i1 %again, label %round, label %behind
behind:
  %one = add i64 %id, 11
  br label %end
short:
  %other = add i64 %id, 38
  br label %end
end:
  %result = phi i64 [ %one, %behind ], [ %other, %short ]
  ret i64 %result
}
