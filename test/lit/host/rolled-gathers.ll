; RUN: spoke-opt -p host-masked-accesses %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The budget goes to the gather in the loop, and the accesses that run once become loops.
; CHECK-LABEL: @over_budget(
; CHECK: store <256 x ptr> %places, ptr [[TABLE:%[0-9]+]]
; CHECK: [[LANE:%.*]] = trunc i256 {{.*}} to i64
; CHECK-NEXT: [[OWN:%.*]] = getelementptr i32, ptr [[VALUES:%[0-9]+]], i64 [[LANE]]
; CHECK-NEXT: [[ENTRY:%.*]] = getelementptr ptr, ptr [[TABLE]], i64 [[LANE]]
; CHECK-NEXT: [[PLACE:%.*]] = load ptr, ptr [[ENTRY]]
; CHECK-NEXT: [[VALUE:%.*]] = load i32, ptr [[PLACE]]
; CHECK-NEXT: store i32 [[VALUE]], ptr [[OWN]]
; CHECK: [[READ:%.*]] = load <256 x i32>, ptr [[VALUES]]
; CHECK-NEXT: select <256 x i1> %mask, <256 x i32> [[READ]], <256 x i32> %old
; CHECK: round:
; CHECK: call <256 x i32> @llvm.masked.gather
; CHECK: done:
; CHECK-NOT: call void @llvm.masked.scatter
; CHECK: @llvm.cttz
define void @over_budget(<256 x ptr> %places, <256 x i1> %mask, <256 x i32> %old, i1 %again) #0 {
entry:
  %once = call <256 x i32> @llvm.masked.gather(<256 x ptr> align 4 %places, <256 x i1> %mask,
                                               <256 x i32> %old)
  br label %round
round:
  %often = call <256 x i32> @llvm.masked.gather(<256 x ptr> align 4 %places, <256 x i1> %mask,
                                                <256 x i32> %once)
  br i1 %again, label %round, label %done
done:
  call void @llvm.masked.scatter(<256 x i32> %often, <256 x ptr> align 4 %places, <256 x i1> %mask)
  ret void
}
attributes #0 = { "target-features"="+avx2" }
