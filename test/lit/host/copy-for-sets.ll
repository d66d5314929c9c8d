; RUN: split-file %s %t
; RUN: spoke-opt -p host-copy-for-sets %t/copy.ll | FileCheck %s --implicit-check-not=spoke-copy-of
; RUN: spoke-opt -p host-copy-for-sets %t/math.ll \
; RUN:   | FileCheck %s --check-prefix=MATH --implicit-check-not='call {{.*}}@__spoke_'

; The copy has its own instruction set, and the widest math functions of that.
; CHECK: @table = constant [2 x ptr] [ptr @wide, ptr @model]
; CHECK: define internal <16 x float> @model(<16 x float> %x) [[MODEL:#[0-9]+]]
; CHECK-NEXT: [[LOW:%.*]] = shufflevector {{.*}} <i32 0, i32 1,
; CHECK-NEXT: [[A:%.*]] = call <8 x float> @_ZGVdN8v_sinf(<8 x float> [[LOW]])
; CHECK-NEXT: [[HIGH:%.*]] = shufflevector {{.*}} <i32 8, i32 9,
; CHECK-NEXT: [[B:%.*]] = call <8 x float> @_ZGVdN8v_sinf(<8 x float> [[HIGH]])
; CHECK-NEXT: shufflevector <8 x float> [[A]], <8 x float> [[B]], <16 x i32>
; CHECK: define internal <16 x float> @wide(<16 x float> %x) [[WIDE:#[0-9]+]]
; CHECK: [[ALL:%.*]] = call <16 x float> @_ZGVeN16v_sinf(
; CHECK-NEXT: ret <16 x float> [[ALL]]
; CHECK: [[MODEL]] = { nounwind "spoke-instruction-set"="avx2" "target-features"="+avx2" }
; CHECK: [[WIDE]] = { nounwind "spoke-instruction-set"="avx512" "target-features"="+avx512f" }
;--- copy.ll
@table = constant [2 x ptr] [ptr @wide, ptr @model]
define internal <16 x float> @model(<16 x float> %x) #0 {
  %sine = call <16 x float> @__spoke_sin_f32.16(<16 x float> %x)
  ret <16 x float> %sine
}
declare <16 x float> @wide(<16 x float>) #1
declare <16 x float> @__spoke_sin_f32.16(<16 x float>)
attributes #0 = { nounwind "spoke-instruction-set"="avx2" "target-features"="+avx2" }
attributes #1 = { "spoke-copy-of"="model" "spoke-instruction-set"="avx512"
                  "target-features"="+avx512f" }

;--- math.ll
; MATH-LABEL: @shorter_than_a_register(
; MATH: call <8 x float> @_ZGVdN8v_sinf(
define void @shorter_than_a_register(<8 x float> %x) "spoke-instruction-set"="avx512" {
  %sine = call <8 x float> @__spoke_sin_f32.8(<8 x float> %x)
  ret void
}

; MATH-LABEL: @two_arguments(
; MATH-COUNT-2: call <4 x double> @_ZGVdN4vv_pow(
define void @two_arguments(<8 x double> %x, <8 x double> %y) "spoke-instruction-set"="avx2" {
  %power = call <8 x double> @__spoke_pow_f64.8(<8 x double> %x, <8 x double> %y)
  ret void
}

; MATH-LABEL: @no_vector_form(
; MATH-COUNT-8: call double @fmod(
define void @no_vector_form(<8 x double> %x, <8 x double> %y) "spoke-instruction-set"="avx2" {
  %rest = call <8 x double> @__spoke_libm_fmod_f64.8(<8 x double> %x, <8 x double> %y)
  ret void
}

; MATH-LABEL: @no_vector_library(
; MATH-COUNT-8: call float @sinf(
define void @no_vector_library(<8 x float> %x) "spoke-instruction-set"="baseline" {
  %sine = call <8 x float> @__spoke_sin_f32.8(<8 x float> %x)
  ret void
}
declare <8 x float> @__spoke_sin_f32.8(<8 x float>)
declare <8 x double> @__spoke_pow_f64.8(<8 x double>, <8 x double>)
declare <8 x double> @__spoke_libm_fmod_f64.8(<8 x double>, <8 x double>)
