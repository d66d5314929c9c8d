; No constant is left for the back end to fold.
; RUN: spoke-opt -p host-expand-permutes %s | FileCheck %s
; CHECK: ret <4 x i8> <i8 5, i8 1, i8 3, i8 3>
define <4 x i8> @kernel() "target-features"="+avx2,+avx512f" {
  %moved = call <4 x i32> @spoke.permute.4(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 3, i32 0, i32 1, i32 2>)
  %frozen = freeze <4 x i32> %moved
  %narrow = trunc <4 x i32> %frozen to <4 x i8>
  %result = or <4 x i8> %narrow, splat (i8 1)
  ret <4 x i8> %result
}
declare <4 x i32> @spoke.permute.4(<4 x i32>, <4 x i32>) memory(none)
