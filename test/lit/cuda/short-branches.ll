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

; CHECK-LABEL: @counts_by_a_switch(
; CHECK-NOT: switch i8
; CHECK: [[IS_ONE:%.*]] = icmp eq i8 %x, 1
; CHECK-NEXT: select i1 [[IS_ONE]], i32 %more_ones, i32 %ones
; CHECK-NEXT: [[IS_TWO:%.*]] = icmp eq i8 %x, 2
; CHECK-NEXT: [[FIRST:%.*]] = select i1 [[IS_TWO]], i32 %more_twos, i32 %twos
; CHECK-NEXT: [[IS_FOUR:%.*]] = icmp eq i8 %x, 4
; CHECK-NEXT: select i1 [[IS_FOUR]], i32 %more_twos, i32 [[FIRST]]
; CHECK-NEXT: br label %end
define i32 @counts_by_a_switch(i8 %x, i32 %ones, i32 %twos) {
entry:
  switch i8 %x, label %end [ i8 1, label %one  i8 2, label %two  i8 4, label %two ]
one:
  %more_ones = add i32 %ones, 1
  br label %end
two:
  %more_twos = add i32 %twos, 1
  br label %end
end:
  %all_ones = phi i32 [ %ones, %entry ], [ %more_ones, %one ], [ %ones, %two ]
  %all_twos = phi i32 [ %twos, %entry ], [ %twos, %one ], [ %more_twos, %two ]
  %result = mul i32 %all_ones, %all_twos
  ret i32 %result
}

; CHECK-LABEL: @a_case_that_stores(
; CHECK: switch i8
define i32 @a_case_that_stores(i8 %x, i32 %ones, ptr %at) {
entry:
  switch i8 %x, label %end [ i8 1, label %one  i8 2, label %two ]
one:
  %more_ones = add i32 %ones, 1
  br label %end
two:
  store i32 2, ptr %at
  br label %end
end:
  %result = phi i32 [ %ones, %entry ], [ %more_ones, %one ], [ %ones, %two ]
  ret i32 %result
}
