; RUN: spoke-opt -p 'default<O2>' %s | FileCheck %s

; The select stands behind a store, and the load must not follow it there.
; CHECK-LABEL: @blended_later(
; CHECK: @llvm.masked.load
; CHECK: store i32 1
; CHECK-NOT: call {{.*}} @llvm.masked.load
define <4 x i32> @blended_later(ptr %data, <4 x i1> %mask, <4 x i32> %other) {
  %old = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %data, <4 x i1> %mask, <4 x i32> poison)
  store i32 1, ptr %data
  %result = select <4 x i1> %mask, <4 x i32> %old, <4 x i32> %other
  ret <4 x i32> %result
}

; CHECK-LABEL: @all_lanes(
; CHECK-NEXT: load <4 x i32>
; CHECK-NEXT: ret
define <4 x i32> @all_lanes(ptr %data) {
  %old = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %data, <4 x i1> splat (i1 true), <4 x i32> poison)
  ret <4 x i32> %old
}
