; RUN: spoke-opt -p bound-library-recursion --check %s \
; RUN:   | FileCheck %s --implicit-check-not=define --implicit-check-not='; error in'

; CHECK: define void @draws(
; CHECK-NEXT: call i64 @_ZNSt24uniform_int_distributionIlEclEv(
define void @draws(ptr %arguments) {
  %number = call i64 @_ZNSt24uniform_int_distributionIlEclEv(i64 1000)
  ret void
}

; CHECK: define internal i64 @_ZNSt24uniform_int_distributionIlEclEv(
; CHECK: %high = call i64 [[SECOND:@.*]](i64 %rest)
define internal i64 @_ZNSt24uniform_int_distributionIlEclEv(i64 %range) {
  %is_narrow = icmp ult i64 %range, 8192
  br i1 %is_narrow, label %narrow, label %wide
narrow:
  ret i64 %range
wide:
  %rest = lshr i64 %range, 13
  %high = call i64 @_ZNSt24uniform_int_distributionIlEclEv(i64 %rest)
  ret i64 %high
}

; This one does not call itself, and gets no copies.
; CHECK: define internal void @_ZNSt24uniform_int_distributionIlE5resetEv(
; CHECK-NEXT: call i64 @_ZNSt24uniform_int_distributionIlEclEv(
define internal void @_ZNSt24uniform_int_distributionIlE5resetEv() {
  %number = call i64 @_ZNSt24uniform_int_distributionIlEclEv(i64 1)
  ret void
}

; Nobody knows how deep the user's own recursion goes.
; CHECK: define void @recurs(
; CHECK: define internal void @own(
; CHECK-NEXT: call void @own()
define void @recurs(ptr %arguments) {
  call void @own()
  ret void
}
define internal void @own() {
  call void @own()
  ret void
}

; CHECK: define internal i64 [[SECOND]](
; CHECK: %high = call i64 [[THIRD:@.*]](i64 %rest)
; CHECK: define internal i64 [[THIRD]](
; CHECK: %high = call i64 [[FOURTH:@.*]](i64 %rest)
; CHECK: define internal i64 [[FOURTH]](
; CHECK: %high = call i64 [[FIFTH:@.*]](i64 %rest)
; CHECK: define internal i64 [[FIFTH]](
; CHECK: ret i64 %range
; CHECK: %rest = lshr
; CHECK-NEXT: call void @llvm.trap()
; CHECK-NEXT: ret i64 0

; CHECK: ; error in recurs: a kernel cannot call 'own' recursively
