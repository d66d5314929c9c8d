; RUN: spoke-opt -p cuda-short-branches %s | FileCheck %s

; CHECK-LABEL: @nested(
; CHECK-NOT: br i1
; CHECK: [[INNER:%.*]] = select i1 %equal, i32 %early, i32 0
; CHECK-NOT: br i1
; CHECK: select i1 %greater, i32 1, i32 [[INNER]]
; CHECK-NOT: br i1
; CHECK: ret
define i32 @nested(float %a, float %b, i64 %i, i64 %j) {
entry:
  %greater = fcmp ogt float %a, %b
  br i1 %greater, label %end, label %second
second:
  %equal = fcmp oeq float %a, %b
  br i1 %equal, label %third, label %end
third:
  %before = icmp ule i64 %i, %j
  %early = zext i1 %before to i32
  br label %end
end:
  %result = phi i32 [ 1, %entry ], [ 0, %second ], [ %early, %third ]
  ret i32 %result
}

; CHECK-LABEL: @guarded_division(
; CHECK: br i1 %may
define i32 @guarded_division(i32 %a, i32 %b, i1 %may) {
entry:
  br i1 %may, label %arm, label %end
arm:
  %quotient = udiv i32 %a, %b
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ %quotient, %arm ]
  ret i32 %result
}

; CHECK-LABEL: @guarded_load(
; CHECK: br i1 %may
define i32 @guarded_load(ptr %from, i1 %may) {
entry:
  br i1 %may, label %arm, label %end
arm:
  %loaded = load i32, ptr %from
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ %loaded, %arm ]
  ret i32 %result
}
