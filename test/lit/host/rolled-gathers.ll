; RUN: spoke-opt -p host-masked-accesses %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; The budget goes to the gather in the loop, and the accesses that run once become loops.
; CHECK-LABEL: @over_budget(
; CHECK: [[SAFE:%.*]] = select <256 x i1> %mask, <256 x ptr> %places,
; CHECK-NEXT: store <256 x ptr> [[SAFE]], ptr
; CHECK-COUNT-8: insertelement <8 x i32>
; CHECK: store <8 x i32>
; CHECK: icmp eq i64 {{.*}}, 32
; CHECK: [[READ:%.*]] = load <256 x i32>
; CHECK-NEXT: select <256 x i1> %mask, <256 x i32> [[READ]], <256 x i32> %old
; CHECK: round:
; CHECK: call <256 x i32> @llvm.masked.gather
; CHECK: done:
; CHECK-NOT: call void @llvm.masked.scatter
; CHECK-COUNT-8: store i32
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

; One that hardly ever runs takes the least code: a loop over the lanes that are on.
; CHECK-LABEL: @seldom(
; CHECK: @llvm.cttz
; CHECK-NOT: @llvm.masked.gather
; CHECK: ret
define <8 x i32> @seldom(<8 x ptr> %places, <8 x i1> %mask) #0 {
  %read = call <8 x i32> @llvm.masked.gather(<8 x ptr> align 4 %places, <8 x i1> %mask,
                                             <8 x i32> poison), !spoke.seldom !{}
  ret <8 x i32> %read
}
attributes #0 = { "target-features"="+avx2" }
