; RUN: spoke-opt --lower cuda --set=cuda-archs=all %s | FileCheck %s
; RUN: spoke-opt --lower cuda --set=cuda-archs=all --sub-group-size=16 %s \
; RUN:   | FileCheck %s --check-prefix=NARROW --implicit-check-not=redux

; CHECK: .target sm_80
; CHECK: redux.sync.add.s32
; CHECK: vote.sync.ballot.b32 [[ODD:%r[0-9]+]],
; CHECK: redux.sync.max.u32 {{.*}}, [[ODD]];
; CHECK: .target sm_70
; CHECK-NOT: redux
; NARROW: .target sm_90
define void @kernel(ptr %arguments) {
entry:
  %data = load ptr, ptr %arguments
  %lane = call i32 @__spoke_lane_id()
  %has = call i1 @__spoke_has_special_units()
  br i1 %has, label %all, label %end
all:
  %sum = call i32 @__spoke_reduce_lanes(i32 %lane, i32 0)
  store volatile i32 %sum, ptr %data
  %is_odd = trunc i32 %lane to i1
  br i1 %is_odd, label %some, label %end
some:
  %greatest = call i32 @__spoke_reduce_lanes(i32 %lane, i32 4)
  store volatile i32 %greatest, ptr %data
  br label %end
end:
  call void @__spoke_sub_group_barrier()
  ret void
}
declare i1 @__spoke_has_special_units()
declare i32 @__spoke_lane_id()
declare i32 @__spoke_reduce_lanes(i32, i32) convergent
declare void @__spoke_sub_group_barrier() convergent
