; RUN: spoke-opt -p host-scalarize %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @for_packs(
; CHECK-NOT: <2 x float>
; CHECK-COUNT-2: fmul float
; CHECK-COUNT-2: store float
; CHECK-NEXT: ret void
define void @for_packs(ptr %data) "spoke-lanes"="8" {
  %pair = load <2 x float>, ptr %data
  %square = fmul <2 x float> %pair, %pair
  store <2 x float> %square, ptr %data
  ret void
}

; CHECK-LABEL: @volatile_access(
; CHECK: load volatile <2 x float>
; CHECK: store volatile <2 x float>
define void @volatile_access(ptr %data) "spoke-lanes"="8" {
  %pair = load volatile <2 x float>, ptr %data
  store volatile <2 x float> %pair, ptr %data
  ret void
}

; CHECK-LABEL: @scalar_form(
; CHECK-NEXT: load <2 x float>
; CHECK-NEXT: fmul <2 x float>
; CHECK-NEXT: store <2 x float>
define void @scalar_form(ptr %data) {
  %pair = load <2 x float>, ptr %data
  %square = fmul <2 x float> %pair, %pair
  store <2 x float> %square, ptr %data
  ret void
}
