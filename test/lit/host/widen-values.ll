; RUN: spoke-opt --cpu=x86-64 -p host-widen -p 'default<O2>' -unroll-peel-count=4 %s | FileCheck %s
; The intrinsics have bodies here, those of a row's first pack. So the optimiser works out what each
; lane stores.
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i64 @__spoke_global_id(i32 %axis) memory(none) {
  ret i64 0
}
define internal i32 @__spoke_active_lanes() memory(none) {
  ret i32 8
}
declare i32 @__spoke_lane_id() memory(none)

; CHECK-LABEL: define void @division_by_lane_id_under_guard(
; CHECK: <i32 7, i32 840, i32 420, i32 280, i32 210, i32 168, i32 140, i32 120>
define void @division_by_lane_id_under_guard(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %lane = call i32 @__spoke_lane_id()
  %is_first = icmp eq i32 %lane, 0
  br i1 %is_first, label %done, label %divide
divide:
  %quotient = udiv i32 840, %lane
  br label %done
done:
  %y = phi i32 [ 7, %entry ], [ %quotient, %divide ]
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 %y, ptr %p
  ret void
}

; The two ends have one quotient, and the lanes between them another.
; CHECK-LABEL: define void @division_of_index_that_wraps_in_a_pack(
; CHECK: <i8 0, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 0>
define void @division_of_index_that_wraps_in_a_pack(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %n = trunc i64 %i to i8
  %m = add i8 %n, 249
  %y = udiv i8 %m, 250
  %p = getelementptr i8, ptr %a, i64 %i
  store i8 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @remainder_of_negative_numbers(
; CHECK: <i32 -2, i32 -1, i32 0, i32 -7, i32 -6, i32 -5, i32 -4, i32 -3>
define void @remainder_of_negative_numbers(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %n = trunc i64 %i to i32
  %m = sub i32 %n, 10
  %y = srem i32 %m, 8
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @remainder_starts_a_new_row(
; CHECK: <i64 6, i64 7, i64 8, i64 9, i64 0, i64 1, i64 2, i64 3>
define void @remainder_starts_a_new_row(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %j = add i64 %i, 6
  %y = urem i64 %j, 10
  %p = getelementptr i64, ptr %a, i64 %i
  store i64 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @quotient_of_the_largest_word(
; CHECK: <i32 2147483647, i32 1431655765, i32 1073741823, i32 858993459,
; CHECK-SAME: i32 715827882, i32 613566756, i32 536870911, i32 477218588>
define void @quotient_of_the_largest_word(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %n = trunc i64 %i to i32
  %m = add i32 %n, 2
  %y = udiv i32 -1, %m
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @negative_quotient_rounds_to_zero(
; CHECK: <i64 -20, i64 -10, i64 -6, i64 -5, i64 -4, i64 -3, i64 -2, i64 -2>
define void @negative_quotient_rounds_to_zero(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %j = add i64 %i, 1
  %y = sdiv i64 -20, %j
  %p = getelementptr i64, ptr %a, i64 %i
  store i64 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @if_and_else(
; CHECK: <i32 0, i32 10, i32 -2, i32 30, i32 -4, i32 50, i32 -6, i32 70>
define void @if_and_else(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %n = trunc i64 %i to i32
  %is_odd = trunc i64 %i to i1
  br i1 %is_odd, label %odd, label %even
odd:
  %tenfold = mul i32 %n, 10
  br label %done
even:
  %negated = sub i32 0, %n
  br label %done
done:
  %y = phi i32 [ %tenfold, %odd ], [ %negated, %even ]
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @switch(
; CHECK: <i32 9, i32 10, i32 9, i32 9, i32 9, i32 50, i32 9, i32 9>
define void @switch(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  switch i64 %i, label %done [ i64 1, label %one
                               i64 5, label %five ]
one:
  br label %five
five:
  %x = phi i32 [ 10, %one ], [ 50, %entry ]
  br label %done
done:
  %y = phi i32 [ 9, %entry ], [ %x, %five ]
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @loop_with_two_exits(
; CHECK: <i64 0, i64 1, i64 2, i64 3, i64 -1, i64 -1, i64 -1, i64 -1>
define void @loop_with_two_exits(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i64 %k, %i
  br i1 %found, label %done, label %latch
latch:
  %next = add i64 %k, 1
  %again = icmp ult i64 %next, 4
  br i1 %again, label %loop, label %done
done:
  %y = phi i64 [ %k, %loop ], [ -1, %latch ]
  %p = getelementptr i64, ptr %a, i64 %i
  store i64 %y, ptr %p
  ret void
}

; Both ends pass the test, yet the pack is not one of the interior.
; CHECK-LABEL: define void @edge_between_ends_that_wrap(
; CHECK: <i32 1, i32 0, i32 0, i32 0, i32 1, i32 1, i32 1, i32 1>
define void @edge_between_ends_that_wrap(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %n = trunc i64 %i to i32
  %m = add i32 %n, -4
  %test = icmp ult i32 %m, -3
  %y = zext i1 %test to i32
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 %y, ptr %p
  ret void
}

; CHECK-LABEL: define void @equality_between_the_ends(
; CHECK: <i32 0, i32 0, i32 0, i32 1, i32 0, i32 0, i32 0, i32 0>
define void @equality_between_the_ends(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %test = icmp eq i64 %i, 3
  %y = zext i1 %test to i32
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 %y, ptr %p
  ret void
}

; The index wraps after four lanes, so they are no block.
; CHECK-LABEL: define void @index_wraps(
; CHECK: getelementptr {{.*}} <i64 252, i64 253, i64 254, i64 255, i64 0, i64 1, i64 2, i64 3>
; CHECK-NEXT: @llvm.masked.scatter
; CHECK-NEXT: ret void
define void @index_wraps(ptr %a) #0 {
  %i = call i64 @__spoke_global_id(i32 0)
  %n = trunc i64 %i to i8
  %m = add i8 %n, 252
  %j = zext i8 %m to i64
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  ret void
}

; The first lane is off, and its index breaks the promise that the others keep.
; CHECK-LABEL: define void @first_lane_is_off(
; CHECK: [[P:%.*]] = getelementptr i8, ptr %0, i64 -4
; CHECK-NEXT: @llvm.masked.store{{.*}} [[P]], <8 x i1> <i1 false, i1 true, i1 true,
define void @first_lane_is_off(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %is_first = icmp eq i64 %i, 0
  br i1 %is_first, label %done, label %then
then:
  %j = sub nuw i64 %i, 1
  %p = getelementptr inbounds nuw i32, ptr %a, i64 %j
  store i32 1, ptr %p
  br label %done
done:
  ret void
}
attributes #0 = { "spoke-lanes"="8" }
