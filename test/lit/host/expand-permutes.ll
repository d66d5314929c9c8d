; RUN: spoke-opt -p host-expand-permutes %s | FileCheck %s --check-prefixes=CHECK,AVX2
; RUN: sed 's/"+avx2"/"+avx2,+avx512f"/' %s | spoke-opt -p host-expand-permutes \
; RUN:   | FileCheck %s --check-prefixes=CHECK,AVX512
; RUN: sed 's/"+avx2"/""/' %s | spoke-opt -p host-expand-permutes \
; RUN:   | FileCheck %s --check-prefixes=CHECK,OTHER
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @any_lanes(
; AVX2: [[LOW:%.*]] = call <8 x i32> @llvm.x86.avx2.permd(<8 x i32> {{.*}}, <8 x i32> [[WANTED:%.*]])
; AVX2: [[HIGH:%.*]] = call <8 x i32> @llvm.x86.avx2.permd(<8 x i32> {{.*}}, <8 x i32> [[WANTED]])
; AVX2-NEXT: [[IS_LOW:%.*]] = icmp slt <8 x i32> [[WANTED]], splat (i32 8)
; AVX2-NEXT: select <8 x i1> [[IS_LOW]], <8 x i32> [[LOW]], <8 x i32> [[HIGH]]
; AVX2-COUNT-2: @llvm.x86.avx2.permd
; AVX512: [[ALL:%.*]] = call <16 x i32> @llvm.x86.avx512.permvar.si.512(
; AVX512-NEXT: ret <16 x i32> [[ALL]]
; OTHER-COUNT-16: insertelement
define <16 x i32> @any_lanes(<16 x i32> %values, <16 x i32> %sources) #0 {
  %moved = call <16 x i32> @spoke.permute.16(<16 x i32> %values, <16 x i32> %sources)
  ret <16 x i32> %moved
}

; The back end has cheaper instructions for lanes that it knows.
; CHECK-LABEL: @known_lanes(
; CHECK-NEXT: shufflevector <16 x i32> %values, <16 x i32> poison, <16 x i32> <i32 3, i32 3,
define <16 x i32> @known_lanes(<16 x i32> %values) #0 {
  %moved = call <16 x i32> @spoke.permute.16(<16 x i32> %values, <16 x i32> splat (i32 3))
  ret <16 x i32> %moved
}
declare <16 x i32> @spoke.permute.16(<16 x i32>, <16 x i32>)
attributes #0 = { "target-features"="+avx2" }
