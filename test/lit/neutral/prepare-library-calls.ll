; RUN: spoke-opt -p prepare-library-calls %s | FileCheck %s

; CHECK-LABEL: @library_throws(
; CHECK-COUNT-4: call void @llvm.trap(){{[[:space:]]+}}unreachable
; CHECK-NEXT: }
define void @library_throws(i32 %which) {
  switch i32 %which, label %length [ i32 0, label %invalid
                                     i32 1, label %pure
                                     i32 2, label %outside ]
length:
  call void @_ZSt20__throw_length_errorPKc(ptr null)
  unreachable
invalid:
  call void @_ZN4sycl6detail12fail_invalidEv()
  unreachable
pure:
  call void @__cxa_pure_virtual()
  ret void
outside:
  call void @spoke_called_outside_kernel(ptr null)
  ret void
}

; std::optional<int>::value() const
; CHECK-LABEL: @_ZNKSt8optionalIiE5valueEv(
; CHECK-NEXT: call void @llvm.trap()
; CHECK-NEXT: unreachable
define internal void @_ZNKSt8optionalIiE5valueEv() {
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  call void @__cxa_throw(ptr %exception, ptr null, ptr null)
  unreachable
}

; CHECK-LABEL: @_ZN4sycl5checkEv(
; CHECK-NEXT: call void @llvm.trap()
define internal void @_ZN4sycl5checkEv() {
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  unreachable
}

; CHECK-LABEL: @_ZN9__gnu_cxx5checkEv(
; CHECK-NEXT: call void @llvm.trap()
define internal void @_ZN9__gnu_cxx5checkEv() {
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  unreachable
}

; The user's own throws are left for the checks to report.
; CHECK-LABEL: @_ZN4user5checkEv(
; CHECK-NEXT: call ptr @__cxa_allocate_exception(
; CHECK-NEXT: call void @_Z11throw_errorv()
define internal void @_ZN4user5checkEv() {
  %exception = call ptr @__cxa_allocate_exception(i64 8)
  call void @_Z11throw_errorv()
  unreachable
}

; One of these returns, and the other throws nothing.
; CHECK-LABEL: @library_does_not_throw(
; CHECK-NEXT: call void @_ZSt17rethrow_if_nestedv()
; CHECK-NEXT: call void @_ZSt10quick_exiti(
define void @library_does_not_throw() {
  call void @_ZSt17rethrow_if_nestedv()
  call void @_ZSt10quick_exiti(i32 0)
  unreachable
}

; CHECK-LABEL: @scalars(
; CHECK-NEXT: call float @sinf(float %x)
; CHECK-NEXT: call double @pow(double %y, double 3.0
; CHECK-NEXT: call float @fmodf(float %x, float 2.0
; CHECK-NEXT: call float @__powisf2(float %x, i32 %n)
; CHECK-NEXT: call double @__powidf2(double %y, i32 %n)
; CHECK-NEXT: call i64 @lroundf(float %x)
; CHECK-NEXT: call x86_fp80 @logl(x86_fp80 %z)
define void @scalars(float %x, double %y, x86_fp80 %z, i32 %n) {
  %sine = call float @llvm.sin.f32(float %x)
  %power = call double @llvm.pow.f64(double %y, double 3.0)
  %rest = frem float %x, 2.0
  %short = call float @llvm.powi.f32.i32(float %x, i32 %n)
  %long = call double @llvm.powi.f64.i32(double %y, i32 %n)
  %nearest = call i64 @llvm.lround.i64.f32(float %x)
  %logarithm = call x86_fp80 @llvm.log.f80(x86_fp80 %z)
  ret void
}

; CHECK-LABEL: @half_as_float(
; CHECK-NEXT: [[WIDE:%.*]] = fpext half %x to float
; CHECK-NEXT: [[SCALED:%.*]] = call float @ldexpf(float [[WIDE]], i32 %n)
; CHECK-NEXT: [[NARROW:%.*]] = fptrunc float [[SCALED]] to half
; CHECK-NEXT: ret half [[NARROW]]
define half @half_as_float(half %x, i32 %n) {
  %scaled = call half @llvm.ldexp.f16.i32(half %x, i32 %n)
  ret half %scaled
}

; CHECK-LABEL: @lane_by_lane(
; CHECK-NEXT: [[X0:%.*]] = extractelement <2 x float> %x, i64 0
; CHECK-NEXT: [[Y0:%.*]] = call float @__powisf2(float [[X0]], i32 %n)
; CHECK-NEXT: [[LOW:%.*]] = insertelement <2 x float> poison, float [[Y0]], i64 0
; CHECK-NEXT: [[X1:%.*]] = extractelement <2 x float> %x, i64 1
; CHECK-NEXT: [[Y1:%.*]] = call float @__powisf2(float [[X1]], i32 %n)
; CHECK-NEXT: insertelement <2 x float> [[LOW]], float [[Y1]], i64 1
define <2 x float> @lane_by_lane(<2 x float> %x, i32 %n) {
  %power = call <2 x float> @llvm.powi.v2f32.i32(<2 x float> %x, i32 %n)
  ret <2 x float> %power
}

; CHECK-LABEL: @second_result(
; CHECK-NEXT: [[PLACE:%.*]] = alloca i32
; CHECK: later:
; CHECK-NEXT: [[FRACTION:%.*]] = call float @frexpf(float %x, ptr [[PLACE]])
; CHECK-NEXT: [[EXPONENT:%.*]] = load i32, ptr [[PLACE]]
; CHECK-NEXT: insertvalue { float, i32 } poison, float [[FRACTION]], 0
; CHECK-NEXT: insertvalue { float, i32 } %{{.*}}, i32 [[EXPONENT]], 1
define { float, i32 } @second_result(float %x) {
  br label %later
later:
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  ret { float, i32 } %parts
}

; CHECK-LABEL: @both_results(
; CHECK: call void @sincos(double %x, ptr [[FIRST:%.*]], ptr [[SECOND:%.*]])
; CHECK-NEXT: [[SINE:%.*]] = load double, ptr [[FIRST]]
; CHECK-NEXT: [[COSINE:%.*]] = load double, ptr [[SECOND]]
; CHECK-NEXT: insertvalue { double, double } poison, double [[SINE]], 0
; CHECK-NEXT: insertvalue { double, double } %{{.*}}, double [[COSINE]], 1
define { double, double } @both_results(double %x) {
  %both = call { double, double } @llvm.sincos.f64(double %x)
  ret { double, double } %both
}

; Every target has these as instructions.
; CHECK-LABEL: @exact(
; CHECK-NEXT: call float @llvm.sqrt.f32(
; CHECK-NEXT: call float @llvm.fma.f32(
; CHECK-NEXT: call float @llvm.round.f32(
define float @exact(float %x) {
  %root = call float @llvm.sqrt.f32(float %x)
  %fused = call float @llvm.fma.f32(float %root, float %x, float %x)
  %whole = call float @llvm.round.f32(float %fused)
  ret float %whole
}

declare void @_ZSt20__throw_length_errorPKc(ptr) noreturn
declare void @_ZN4sycl6detail12fail_invalidEv() noreturn
declare void @_ZSt17rethrow_if_nestedv()
declare void @_ZSt10quick_exiti(i32) noreturn
declare void @_Z11throw_errorv() noreturn
declare void @__cxa_pure_virtual()
declare void @spoke_called_outside_kernel(ptr)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr) noreturn
