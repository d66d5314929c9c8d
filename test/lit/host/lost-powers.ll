; RUN: spoke-opt -p show-lost-powers %s | FileCheck %s

; CHECK-LABEL: @cut_down(
; CHECK: [[FITS:%.*]] = icmp ult i16 %power, 256
; CHECK-NEXT: [[BYTE:%.*]] = trunc i16 %power to i8
; CHECK-NEXT: [[SHOWN:%.*]] = select i1 [[FITS]], i8 [[BYTE]], i8 0
; CHECK-NEXT: uitofp i8 [[SHOWN]]
define float @cut_down(i16 %count) {
  %power = shl i16 1, %count
  %byte = trunc i16 %power to i8
  %real = uitofp i8 %byte to float
  %scaled = fmul float %real, 0.125
  ret float %scaled
}

; CHECK-LABEL: @no_power_or_not_lost(
; CHECK-NOT: select
define float @no_power_or_not_lost(i16 %count) {
  %three_times = shl i16 3, %count
  %byte = trunc i16 %three_times to i8
  %power = shl i16 1, %count
  %kept = trunc nuw i16 %power to i8
  %both = add i8 %byte, %kept
  %real = uitofp i8 %both to float
  ret float %real
}
