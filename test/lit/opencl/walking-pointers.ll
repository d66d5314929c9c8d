; RUN: spoke-opt -p opencl-spirv-walks %s | FileCheck %s

; The second loop goes on from where the first has ended.
; CHECK-LABEL: @down_and_up(
; CHECK: down:
; CHECK-NEXT: [[AT:%.*]] = phi i64 [ 0, %entry ], [ [[BELOW:%.*]], %down ]
; CHECK-NEXT: [[OWN:%.*]] = getelementptr i8, ptr addrspace(1) %start, i64 [[AT]]
; CHECK-NEXT: store i32 1, ptr addrspace(1) [[OWN]]
; CHECK-NEXT: [[BELOW]] = add i64 [[AT]], %pitch
; CHECK: up:
; CHECK-NEXT: [[BACK:%.*]] = phi i64 [ [[BELOW]], %down ], [ [[ABOVE:%.*]], %up ]
; CHECK: [[ABOVE]] = add i64 [[BACK]], -64
; CHECK-NEXT: [[LAST:%.*]] = getelementptr i8, ptr addrspace(1) %start, i64 [[ABOVE]]
; CHECK-NEXT: store i32 2, ptr addrspace(1) [[LAST]]
; CHECK-NEXT: icmp eq ptr addrspace(1) [[LAST]], %start
define void @down_and_up(ptr addrspace(1) %image, i64 %pitch, i1 %goes_on) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %bytes = mul i64 %id, 4
  %start = getelementptr i8, ptr addrspace(1) %image, i64 %bytes
  br label %down
down:
  %at = phi ptr addrspace(1) [ %start, %entry ], [ %below, %down ]
  store i32 1, ptr addrspace(1) %at
  %below = getelementptr i8, ptr addrspace(1) %at, i64 %pitch
  br i1 %goes_on, label %down, label %up
up:
  %back = phi ptr addrspace(1) [ %below, %down ], [ %above, %up ]
  %above = getelementptr i8, ptr addrspace(1) %back, i64 -64
  store i32 2, ptr addrspace(1) %above
  %is_first = icmp eq ptr addrspace(1) %above, %start
  br i1 %is_first, label %done, label %up
done:
  ret void
}

; Two that change places, one that all work-items share, and one that is loaded.
; CHECK-LABEL: @left_alone(
; CHECK-NOT: phi i64
; CHECK: ret void
define void @left_alone(ptr addrspace(1) %one, ptr addrspace(1) %other, i1 %goes_on) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %first = getelementptr i8, ptr addrspace(1) %one, i64 %id
  %second = getelementptr i8, ptr addrspace(1) %other, i64 %id
  br label %round
round:
  %from = phi ptr addrspace(1) [ %first, %entry ], [ %to, %round ]
  %to = phi ptr addrspace(1) [ %second, %entry ], [ %from, %round ]
  %shared = phi ptr addrspace(1) [ %one, %entry ], [ %after, %round ]
  %node = phi ptr addrspace(1) [ %first, %entry ], [ %link, %round ]
  %after = getelementptr i8, ptr addrspace(1) %shared, i64 1
  %link = load ptr addrspace(1), ptr addrspace(1) %node
  %byte = load i8, ptr addrspace(1) %shared
  store i8 %byte, ptr addrspace(1) %to
  br i1 %goes_on, label %round, label %done
done:
  ret void
}

declare i64 @_Z13get_global_idj(i32)
