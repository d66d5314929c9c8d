; The lanes that a collective waits for.
; RUN: split-file %s %t
; DEFINE: %{enter} = spoke-opt -p cuda-entry-points
; DEFINE: %{check} = FileCheck %s --implicit-check-not='call i32 @__spoke_cuda_{{lanes_with|own}}'
; RUN: %{enter} %t/branch.ll | %{check} --check-prefix=BRANCH
; RUN: %{enter} %t/nested.ll | %{check} --check-prefix=NESTED
; RUN: %{enter} %t/loop.ll | %{check} --check-prefix=LOOP

; RUN: %{enter} --sub-group-size=8 %t/branch.ll | %{check} --check-prefix=NARROW -DWIDTH=8
; RUN: %{enter} --sub-group-size=16 %t/branch.ll | %{check} --check-prefix=NARROW -DWIDTH=16
; RUN: spoke-opt --lower=cuda --sub-group-size=8 %t/branch.ll \
; RUN:   | FileCheck %s --check-prefix=PTX -DLANES=255 -DPART=6175
; RUN: spoke-opt --lower=cuda --sub-group-size=16 %t/branch.ll \
; RUN:   | FileCheck %s --check-prefix=PTX -DLANES=65535 -DPART=4127

; RUN: %{enter} %t/ptx.ll | %{check} --check-prefix=PART
; RUN: %{enter} %t/atomic.ll | %{check} --check-prefix=PART
; RUN: %{enter} %t/private.ll | %{check} --check-prefix=PART
; PART: [[MASK:%.*]] = call i32 @__spoke_cuda_lanes_with(i1 %{{.*}}, i32 -1)
; PART: @__spoke_cuda_shuffle(i32 32, i32 %{{.*}}, i32 1, i32 [[MASK]])

; RUN: %{enter} %t/exit.ll | %{check} --check-prefix=WHOLE
; RUN: %{enter} %t/uniform.ll | %{check} --check-prefix=WHOLE
; RUN: %{enter} %t/rejoined.ll | %{check} --check-prefix=WHOLE
; WHOLE: @__spoke_cuda_shuffle(i32 32, i32 %{{.*}}, i32 1, i32 -1)

;--- xor.ll
; RUN: %{enter} %t/xor.ll | %{check} --check-prefix=XOR
; RUN: spoke-opt --lower=cuda --sub-group-size=8 %t/xor.ll | FileCheck %s --check-prefix=BUTTERFLY
; XOR: @__spoke_cuda_shuffle_xor(i32 32, i32 %{{.*}}, i32 12, i32 -1)
; XOR: @__spoke_cuda_shuffle(i32 32, i32 %{{.*}}, i32 %{{.*}}, i32 -1)
; The partner stays within the sub-group.
; BUTTERFLY: shfl.sync.bfly.b32 {{.*}}, 4, 31,
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  %lane = call i32 @__spoke_lane_id()
  %partner = xor i32 %lane, 12
  %first = call i32 @__spoke_shuffle(i32 %lane, i32 %partner)
  %other = xor i32 %first, 12
  %second = call i32 @__spoke_shuffle(i32 %first, i32 %other)
  store i32 %second, ptr %to
  ret void
}
declare i32 @__spoke_lane_id()
declare i32 @__spoke_shuffle(i32, i32) convergent

;--- branch.ll
; The others wait at the barrier, and would never come to the shuffle. After the branch, all do.
; BRANCH: [[LOW:%.*]] = freeze i1 %takes_part
; BRANCH-NEXT: [[MASK:%.*]] = call i32 @__spoke_cuda_lanes_with(i1 [[LOW]], i32 -1)
; BRANCH-NEXT: br i1 [[LOW]],
; BRANCH: @__spoke_cuda_shuffle(i32 32, i32 %{{.*}}, i32 1, i32 [[MASK]])
; BRANCH: @__spoke_cuda_work_group_barrier(
; BRANCH-NEXT: @__spoke_cuda_shuffle(i32 32, i32 %{{.*}}, i32 2, i32 -1)

; NARROW: [[OWN:%.*]] = call i32 @__spoke_cuda_own_lanes(i32 [[WIDTH]])
; NARROW: call i32 @__spoke_cuda_lane_id(i32 [[WIDTH]])
; NARROW: [[MASK:%.*]] = call i32 @__spoke_cuda_lanes_with(i1 %{{.*}}, i32 [[OWN]])
; NARROW: @__spoke_cuda_shuffle(i32 [[WIDTH]], i32 %{{.*}}, i32 1, i32 [[MASK]])
; NARROW: @__spoke_cuda_shuffle(i32 [[WIDTH]], i32 %{{.*}}, i32 2, i32 [[OWN]])

; The shuffle's fourth operand keeps it within a part of the warp: (32 - width) << 8 | 31.
; PTX: mov.b32 [[FIRST:%r[0-9]+]], [[LANES]];
; PTX: shl.b32 [[OWN:%r[0-9]+]], [[FIRST]], %r
; PTX: vote.sync.ballot.b32 [[VOTES:%r[0-9]+]], %p{{[0-9]+}}, [[OWN]];
; PTX: and.b32 [[MASK:%r[0-9]+]], [[VOTES]], [[OWN]];
; PTX: shfl.sync.idx.b32 {{.*}}, 1, [[PART]], [[MASK]];
; PTX: bar.sync
; PTX: shfl.sync.idx.b32 {{.*}}, 2, [[PART]], [[OWN]];
define void @kernel(ptr %arguments) {
  %lane = call i32 @__spoke_lane_id()
  %takes_part = icmp ult i32 %lane, 4
  br i1 %takes_part, label %part, label %join
part:
  %x = call i32 @__spoke_shuffle(i32 %lane, i32 1)
  br label %join
join:
  call void @__spoke_work_group_barrier()
  %y = call i32 @__spoke_shuffle(i32 %lane, i32 2)
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_work_group_barrier() convergent

;--- nested.ll
; Each way has its own lanes, and an inner branch chooses among those.
; NESTED: [[ONE:%.*]] = call i32 @__spoke_cuda_lanes_with(i1 %{{.*}}, i32 -1)
; NESTED: @__spoke_cuda_sub_group_barrier(i32 32, i32 [[ONE]])
; NESTED: [[OTHER:%.*]] = call i32 @__spoke_cuda_lanes_with(i1 %{{.*}}, i32 -1)
; NESTED: [[INNER:%.*]] = call i32 @__spoke_cuda_lanes_with(i1 %{{.*}}, i32 [[OTHER]])
; NESTED: @__spoke_cuda_ballot(i32 32, i1 true, i32 [[INNER]])
; NESTED: @__spoke_cuda_ballot(i32 32, i1 false, i32 [[OTHER]])
define void @kernel(ptr %arguments) {
  %lane = call i32 @__spoke_lane_id()
  %is_low = icmp ult i32 %lane, 16
  br i1 %is_low, label %low, label %high
high:
  call void @__spoke_sub_group_barrier()
  br label %done
low:
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %odd, label %low_again
odd:
  %x = call i64 @__spoke_ballot(i1 true)
  br label %low_again
low_again:
  %y = call i64 @__spoke_ballot(i1 false)
  br label %done
done:
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare i64 @__spoke_ballot(i1) convergent
declare void @__spoke_sub_group_barrier() convergent

;--- loop.ll
; Each round has the lanes that stayed in the one before.
; LOOP: [[MASK:%.*]] = phi i32 [ -1, %{{.*}} ], [ [[STAYING:%.*]], %{{.*}} ]
; LOOP: @__spoke_cuda_shuffle(i32 32, i32 %k, i32 1, i32 [[MASK]])
; LOOP: [[LEAVES:%.*]] = freeze i1 %leaves
; LOOP-NEXT: [[STAYS:%.*]] = xor i1 [[LEAVES]], true
; LOOP-NEXT: [[STAYING]] = call i32 @__spoke_cuda_lanes_with(i1 [[STAYS]], i32 [[MASK]])
; LOOP: @__spoke_cuda_shuffle(i32 32, i32 %{{.*}}, i32 2, i32 -1)
define void @kernel(ptr %arguments) {
entry:
  %lane = call i32 @__spoke_lane_id()
  br label %loop
loop:
  %k = phi i32 [ %lane, %entry ], [ %next, %loop ]
  %x = call i32 @__spoke_shuffle(i32 %k, i32 1)
  %next = add i32 %k, 32
  %leaves = icmp uge i32 %next, 100
  br i1 %leaves, label %done, label %loop
done:
  %y = call i32 @__spoke_shuffle(i32 %lane, i32 2)
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent

;--- ptx.ll
; The user's PTX may wait for other lanes.
define void @kernel(ptr %arguments) {
  %lane = call i32 @__spoke_lane_id()
  %takes_part = icmp ult i32 %lane, 4
  br i1 %takes_part, label %part, label %join
part:
  %x = call i32 @__spoke_shuffle(i32 %lane, i32 1)
  br label %join
join:
  call void asm sideeffect "bar.sync 1;", ""() convergent "spoke-ptx"
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_work_group_barrier() convergent

;--- atomic.ll
; Each lane gets another value, although the operands are the same.
define void @kernel(ptr %arguments) {
  %lane = call i32 @__spoke_lane_id()
  %at = load ptr, ptr %arguments
  %ticket = atomicrmw add ptr %at, i32 1 monotonic
  %takes_part = icmp ult i32 %ticket, 4
  br i1 %takes_part, label %part, label %join
part:
  %x = call i32 @__spoke_shuffle(i32 %lane, i32 1)
  br label %join
join:
  call void @__spoke_work_group_barrier()
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_work_group_barrier() convergent

;--- private.ll
; So it may from its own memory.
define void @kernel(ptr %arguments) {
  %lane = call i32 @__spoke_lane_id()
  %own = alloca i32
  store i32 %lane, ptr %own
  %kept = load i32, ptr %own
  %takes_part = icmp ult i32 %kept, 4
  br i1 %takes_part, label %part, label %join
part:
  %x = call i32 @__spoke_shuffle(i32 %lane, i32 1)
  br label %join
join:
  call void @__spoke_work_group_barrier()
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_work_group_barrier() convergent

;--- exit.ll
; PTX does not wait for lanes that have ended.
define void @kernel(ptr %arguments) {
  %lane = call i32 @__spoke_lane_id()
  %takes_part = icmp ult i32 %lane, 4
  br i1 %takes_part, label %part, label %join
part:
  %x = call i32 @__spoke_shuffle(i32 %lane, i32 1)
  br label %join
join:
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_work_group_barrier() convergent

;--- uniform.ll
; An argument, the sub-group's id, a vote and one lane's value are the same for all its lanes.
define void @kernel(ptr %arguments) {
  %lane = call i32 @__spoke_lane_id()
  %given = load i32, ptr %arguments
  %group = call i32 @__spoke_sub_group_id()
  %is_odd = trunc i32 %lane to i1
  %votes = call i64 @__spoke_ballot(i1 %is_odd)
  %low_votes = trunc i64 %votes to i32
  %leaders = call i32 @__spoke_shuffle(i32 %lane, i32 0)
  %one = add i32 %given, %group
  %other = add i32 %low_votes, %leaders
  %takes_part = icmp ult i32 %one, %other
  br i1 %takes_part, label %part, label %join
part:
  %x = call i32 @__spoke_shuffle(i32 %lane, i32 1)
  br label %join
join:
  call void @__spoke_work_group_barrier()
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_work_group_barrier() convergent
declare i32 @__spoke_sub_group_id() memory(none)
declare i64 @__spoke_ballot(i1) convergent

;--- rejoined.ll
; The lanes have met again before the collective.
define void @kernel(ptr %arguments) {
  %lane = call i32 @__spoke_lane_id()
  %is_low = icmp ult i32 %lane, 4
  br i1 %is_low, label %low, label %join
low:
  %at = load ptr, ptr %arguments
  store i32 1, ptr %at
  br label %join
join:
  %x = call i32 @__spoke_shuffle(i32 %lane, i32 1)
  call void @__spoke_work_group_barrier()
  ret void
}
declare i32 @__spoke_lane_id() memory(none)
declare i32 @__spoke_shuffle(i32, i32) convergent
declare void @__spoke_work_group_barrier() convergent
