; RUN: spoke-opt -p host-bound-shifts %s | FileCheck %s

; CHECK-LABEL: @too_large(
; CHECK: %constant = ashr <2 x i32> %words, <i32 5, i32 31>
; CHECK: [[BOUND:%.*]] = urem <2 x i32> %some, splat (i32 32)
; CHECK-NEXT: %in_one_lane = shl <2 x i32> %constant, [[BOUND]]
define <2 x i32> @too_large(<2 x i32> %words, i32 %count) {
  %constant = ashr <2 x i32> %words, <i32 5, i32 255>
  %some = insertelement <2 x i32> <i32 0, i32 40>, i32 %count, i64 0
  %in_one_lane = shl <2 x i32> %constant, %some
  ret <2 x i32> %in_one_lane
}

; CHECK-LABEL: @small_or_unknown(
; CHECK-NEXT: %small = ashr <2 x i32> %words, <i32 5, i32 31>
; CHECK-NEXT: %unknown = lshr <2 x i32> %small, %counts
define <2 x i32> @small_or_unknown(<2 x i32> %words, <2 x i32> %counts) {
  %small = ashr <2 x i32> %words, <i32 5, i32 31>
  %unknown = lshr <2 x i32> %small, %counts
  ret <2 x i32> %unknown
}
