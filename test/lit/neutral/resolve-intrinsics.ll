; RUN: spoke-opt -p resolve-intrinsics --object-bytes=12 %s | FileCheck %s

@counter = global i32 0, align 4
@other_counter = global i32 0, align 4
@tile = constant i8 0, align 16
@other_tile = constant i8 0, align 4
@aligned_tile = internal global i8 0, align 32
@flag = constant i8 0, align 1
@wide = constant [8 x i32] zeroinitializer, align 32

; CHECK-LABEL: @scopes(
; CHECK-NEXT: load atomic i32, ptr %at syncscope("singlethread") monotonic
; CHECK-NEXT: store atomic i32 1, ptr %at syncscope("subgroup") release
; CHECK-NEXT: atomicrmw add ptr %at, i32 1 syncscope("workgroup") monotonic
; CHECK-NEXT: cmpxchg ptr %at, i32 0, i32 1 syncscope("device") acq_rel acquire
; CHECK-NEXT: store i32 2, ptr %at, align
; CHECK-NEXT: atomicrmw or ptr %at, i32 1 monotonic
define void @scopes(ptr %at) {
  %item = call ptr @__spoke_in_scope(ptr %at, i32 0)
  %a = load atomic i32, ptr %item monotonic, align 4
  %sub_group = call ptr @__spoke_in_scope(ptr %at, i32 1)
  store atomic i32 1, ptr %sub_group release, align 4
  %group = call ptr @__spoke_in_scope(ptr %at, i32 2)
  %b = atomicrmw add ptr %group, i32 1 monotonic
  %device = call ptr @__spoke_in_scope(ptr %at, i32 3)
  %c = cmpxchg ptr %device, i32 0, i32 1 acq_rel acquire
  store i32 2, ptr %device
  %system = call ptr @__spoke_in_scope(ptr %at, i32 4)
  %d = atomicrmw or ptr %system, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @unknown_scopes(
; CHECK-NEXT: atomicrmw add ptr %at, i32 1 monotonic
; CHECK: atomicrmw add ptr %either, i32 1 monotonic
define void @unknown_scopes(ptr %at, ptr %other, i32 %scope, i1 %which) {
  %variable = call ptr @__spoke_in_scope(ptr %at, i32 %scope)
  %a = atomicrmw add ptr %variable, i32 1 monotonic
  %group = call ptr @__spoke_in_scope(ptr %at, i32 2)
  %either = select i1 %which, ptr %group, ptr %other
  %b = atomicrmw add ptr %either, i32 1 monotonic
  ret void
}

; A relaxed fence is none, and one that is not known is the strongest.
; CHECK-LABEL: @fences(
; CHECK-NEXT: fence syncscope("subgroup") acquire
; CHECK-NEXT: fence syncscope("workgroup") acquire
; CHECK-NEXT: fence syncscope("device") release
; CHECK-NEXT: fence acq_rel
; CHECK-NEXT: fence syncscope("device") seq_cst
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: ret void
define void @fences(ptr %arguments, i32 %unknown) {
  call void @__spoke_fence(i32 0, i32 3)
  call void @__spoke_fence(i32 1, i32 1)
  call void @__spoke_fence(i32 2, i32 2)
  call void @__spoke_fence(i32 3, i32 3)
  call void @__spoke_fence(i32 4, i32 4)
  call void @__spoke_fence(i32 5, i32 3)
  call void @__spoke_fence(i32 %unknown, i32 %unknown)
  ret void
}

; CHECK-LABEL: @local_objects(
; CHECK-NEXT: [[BASE:%.*]] = call ptr @__spoke_local_memory()
; CHECK-NEXT: getelementptr inbounds i8, ptr [[BASE]], i64 0
; CHECK: getelementptr inbounds i8, ptr %{{.*}}, i64 8
; CHECK: getelementptr inbounds i8, ptr %{{.*}}, i64 128
; CHECK-NEXT: ret void
define void @local_objects(ptr %arguments) {
  %bytes = call ptr @__spoke_static_local(i64 3, i64 1)
  %words = call ptr @__spoke_static_local(i64 16, i64 8)
  %line = call ptr @__spoke_static_local(i64 128, i64 128)
  ret void
}

; Local memory is aligned to 128, so this may have to move up by 384.
; CHECK-LABEL: @over_aligned(
; CHECK: [[ROOM:%.*]] = getelementptr inbounds i8, ptr %{{.*}}, i64 128
; CHECK-NEXT: [[BITS:%.*]] = ptrtoint ptr [[ROOM]] to i64
; CHECK-NEXT: [[NEGATED:%.*]] = sub i64 0, [[BITS]]
; CHECK-NEXT: [[GAP:%.*]] = and i64 [[NEGATED]], 511
; CHECK-NEXT: [[PLACE:%.*]] = getelementptr inbounds i8, ptr [[ROOM]], i64 [[GAP]]
; CHECK-NEXT: store i32 1, ptr [[PLACE]], align 512
; CHECK: getelementptr inbounds i8, ptr %{{.*}}, i64 1024
define void @over_aligned(ptr %arguments) {
  %before = call ptr @__spoke_static_local(i64 1, i64 1)
  %object = call ptr @__spoke_static_local(i64 512, i64 512)
  store i32 1, ptr %object, align 512
  %after = call ptr @__spoke_static_local(i64 1, i64 1)
  ret void
}

; A variable has one place however often it is named, and so that is computed at the start.
; CHECK-LABEL: @local_variables(
; CHECK-DAG: [[TILE:%.*]] = getelementptr inbounds i8, ptr %{{.*}}, i64 0
; CHECK-DAG: [[OTHER:%.*]] = getelementptr inbounds i8, ptr %{{.*}}, i64 12
; CHECK-DAG: [[OWN:%.*]] = getelementptr inbounds i8, ptr %{{.*}}, i64 32
; CHECK: br i1 %wanted
; CHECK-NOT: call
; CHECK: store i32 1, ptr [[TILE]]
; CHECK-NOT: call
; CHECK: store i32 2, ptr [[OTHER]]
; CHECK-NEXT: store i32 3, ptr [[TILE]]
; CHECK-NEXT: store i32 4, ptr [[OWN]]
define void @local_variables(ptr %arguments, i1 %wanted) {
  br i1 %wanted, label %early, label %late
early:
  %first = call ptr @__spoke_local_variable(ptr @tile, i64 10)
  store i32 1, ptr %first
  br label %late
late:
  %other = call ptr @__spoke_local_variable(ptr @other_tile, i64 4)
  store i32 2, ptr %other
  %again = call ptr @__spoke_local_variable(ptr @tile, i64 10)
  store i32 3, ptr %again
  %aligned = call ptr @__spoke_local_variable(ptr @aligned_tile, i64 8)
  store i32 4, ptr %aligned
  ret void
}

; CHECK-LABEL: @needs(
; CHECK-NEXT: call ptr @__spoke_own_scratch(i64 16)
; CHECK-NEXT: call ptr @__spoke_group_scratch(i64 4)
; CHECK-NEXT: ret void
define void @needs(ptr %arguments) {
  call void @__spoke_requires_aspect(i32 9)
  %own = call ptr @__spoke_own_scratch(i64 16)
  %common = call ptr @__spoke_group_scratch(i64 4)
  ret void
}

; A variable has one field, however often it is named.
; CHECK-LABEL: @hidden_fields(ptr align 32 dereferenceable(96) %arguments)
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr inbounds i8, ptr %arguments, i32 16
; CHECK-NEXT: load ptr, ptr [[FIELD]], align 8
; CHECK-NEXT: %arguments, i32 24
; CHECK-NEXT: load ptr
; CHECK-NEXT: %arguments, i32 32
; CHECK-NEXT: load ptr
; CHECK-NEXT: %arguments, i32 24
; CHECK-NEXT: load ptr
; CHECK-NEXT: %arguments, i32 40
; CHECK-NEXT: [[VALUE:%.*]] = getelementptr inbounds i8, ptr %arguments, i32 64
; CHECK-NEXT: ret ptr [[VALUE]]
define ptr @hidden_fields(ptr %arguments) {
  %root = call ptr @__spoke_root_state()
  %first = call ptr @__spoke_device_global(ptr @counter, i64 4)
  %second = call ptr @__spoke_device_global(ptr @other_counter, i64 4)
  %again = call ptr @__spoke_device_global(ptr @counter, i64 4)
  %small = call ptr @__spoke_specialization_constant(ptr @flag, i64 1)
  %large = call ptr @__spoke_specialization_constant(ptr @wide, i64 32)
  ret ptr %large
}

; CHECK-LABEL: @words_of_the_launch(ptr align 8 dereferenceable(40) %arguments)
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr inbounds i8, ptr %arguments, i32 16
; CHECK-NEXT: [[ROOT:%.*]] = load ptr, ptr [[FIELD]], align 8
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr inbounds i8, ptr %arguments, i32 24
; CHECK-NEXT: [[OFFSET:%.*]] = load i64, ptr [[FIELD]], align 8
; CHECK-NEXT: store i64 [[OFFSET]], ptr [[ROOT]]
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr inbounds i8, ptr %arguments, i32 32
; CHECK-NEXT: [[ARCHITECTURE:%.*]] = load i64, ptr [[FIELD]], align 8
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr inbounds i8, ptr %arguments, i32 16
; CHECK-NEXT: [[ROOT:%.*]] = load ptr, ptr [[FIELD]], align 8
; CHECK-NEXT: store i64 [[ARCHITECTURE]], ptr [[ROOT]]
define void @words_of_the_launch(ptr %arguments) {
  %root = call ptr @__spoke_root_state()
  %offset = call i64 @__spoke_dynamic_local_offset()
  store i64 %offset, ptr %root
  %architecture = call i64 @__spoke_architecture()
  %again = call ptr @__spoke_root_state()
  store i64 %architecture, ptr %again
  ret void
}

; The checks report the first two, and the target answers the third.
; CHECK-LABEL: @left_alone(
; CHECK-NEXT: call ptr @__spoke_device_global(ptr %unknown
; CHECK-NEXT: call ptr @__spoke_local_variable(ptr %unknown
; CHECK-NEXT: call i64 @__spoke_global_id(
define void @left_alone(ptr %arguments, ptr %unknown) {
  %address = call ptr @__spoke_device_global(ptr %unknown, i64 4)
  %place = call ptr @__spoke_local_variable(ptr %unknown, i64 4)
  %id = call i64 @__spoke_global_id(i32 0)
  ret void
}

; CHECK: ; local_objects: arguments 12, local 256,
; CHECK-NEXT: ; over_aligned: arguments 12, local 1025,
; CHECK-NEXT: ; local_variables: arguments 12, local 40,
; CHECK-NEXT: ; needs: arguments 12, local 0, scratch slot 16, aspects [9]
; CHECK-NEXT: ; hidden_fields: arguments 96,
; CHECK-NEXT: hidden field at 16: kind 3, bytes 8
; CHECK-NEXT: hidden field at 24: kind 1, bytes 4
; CHECK-NEXT: hidden field at 32: kind 1, bytes 4
; CHECK-NEXT: hidden field at 40: kind 2, bytes 1
; CHECK-NEXT: hidden field at 64: kind 2, bytes 32
; CHECK-NEXT: ; words_of_the_launch: arguments 40,
; CHECK-NEXT: hidden field at 16: kind 3, bytes 8
; CHECK-NEXT: hidden field at 24: kind 4, bytes 8
; CHECK-NEXT: hidden field at 32: kind 5, bytes 8
; CHECK-NEXT: ; left_alone: arguments 12, local 0,

declare ptr @__spoke_in_scope(ptr, i32)
declare void @__spoke_fence(i32, i32)
declare ptr @__spoke_static_local(i64, i64)
declare ptr @__spoke_local_variable(ptr, i64)
declare ptr @__spoke_root_state()
declare i64 @__spoke_dynamic_local_offset()
declare i64 @__spoke_architecture()
declare void @__spoke_requires_aspect(i32)
declare ptr @__spoke_own_scratch(i64)
declare ptr @__spoke_group_scratch(i64)
declare ptr @__spoke_device_global(ptr, i64)
declare ptr @__spoke_specialization_constant(ptr, i64)
declare i64 @__spoke_global_id(i32)
