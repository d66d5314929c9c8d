; REQUIRES: libclc
; DEFINE: %{link} = spoke-opt -p cuda-link-libraries %s
; RUN: %{link} | FileCheck %s --implicit-check-not=target-cpu --implicit-check-not=preserve-sign \
; RUN:   --implicit-check-not='declare {{.*}}@__spoke' --implicit-check-not=@__spoke_cuda_ballot \
; RUN:   --implicit-check-not=@__spoke_native
; RUN: %{link} --set=fast-math=true | FileCheck %s --check-prefix=FAST

; A toolkit's library is preferred, and is told how precise to be.
; RUN: mkdir -p %t/nvvm/libdevice
; RUN: sed -n 's/^; LIBDEVICE //p' %s | llvm-as -o %t/nvvm/libdevice/libdevice.10.bc
; RUN: %{link} --set=cuda-path=%t | FileCheck %s --check-prefix=TOOLKIT -DFAST=0 -DPRECISE=1
; RUN: %{link} --set=cuda-path=%t --set=fast-math=true \
; RUN:   | FileCheck %s --check-prefix=TOOLKIT -DFAST=1 -DPRECISE=0
; RUN: not %{link} --set=cuda-path=%t/absent 2>&1 | FileCheck %s --check-prefix=ABSENT

target triple = "nvptx64-nvidia-cuda"

; CHECK: define void @kernel({{.*}}) [[KERNEL:#[0-9]+]]
; CHECK-DAG: define internal {{.*}} @__spoke_cuda_local_id({{.*}}) {{.*}}[[INLINED:#[0-9]+]]
; CHECK-DAG: define internal {{.*}} @__spoke_exp_f32(
; CHECK-DAG: define internal {{.*}} @_Z5hypotdd(
; CHECK-DAG: [[KERNEL]] = { convergent }
; CHECK-DAG: [[INLINED]] = { alwaysinline convergent

; Only `float` has native forms.
; FAST-LABEL: define void @kernel(
; FAST: call float @__spoke_native_exp_f32(
; FAST-NEXT: call double @_Z3expd(
; FAST: = { convergent "denormal-fp-math-f32"="preserve-sign,preserve-sign" }

; TOOLKIT: call double @__nv_hypot(
; TOOLKIT: define internal double @__nv_hypot(
; TOOLKIT-NEXT: call i32 @__nvvm_reflect(ptr @architecture)
; TOOLKIT-NEXT: add i32 [[FAST]], [[PRECISE]]

; ABSENT: --cuda-path names no CUDA toolkit
define void @kernel(ptr %geometry, float %x, double %y) "target-cpu"="znver4" {
  %id = call i64 @__spoke_cuda_local_id(ptr %geometry, i32 0)
  %short = call float @__spoke_exp_f32(float %x)
  %long = call double @__spoke_exp_f64(double %y)
  %length = call double @__spoke_hypot_f64(double %y, double %y)
  ret void
}

declare i64 @__spoke_cuda_local_id(ptr, i32)
declare float @__spoke_exp_f32(float)
declare double @__spoke_exp_f64(double)
declare double @__spoke_hypot_f64(double, double)

; LIBDEVICE @flush = private constant [11 x i8] c"__CUDA_FTZ\00"
; LIBDEVICE @root = private constant [17 x i8] c"__CUDA_PREC_SQRT\00"
; LIBDEVICE @architecture = private constant [12 x i8] c"__CUDA_ARCH\00"
; LIBDEVICE declare i32 @__nvvm_reflect(ptr)
; LIBDEVICE define float @__nv_expf(float %x) { ret float %x }
; LIBDEVICE define double @__nv_exp(double %x) { ret double %x }
; LIBDEVICE define double @__nv_hypot(double %x, double %y) {
; LIBDEVICE   %flushes = call i32 @__nvvm_reflect(ptr @flush)
; LIBDEVICE   %is_precise = call i32 @__nvvm_reflect(ptr @root)
; LIBDEVICE   %sm = call i32 @__nvvm_reflect(ptr @architecture)
; LIBDEVICE   %both = add i32 %flushes, %is_precise
; LIBDEVICE   ret double %x
; LIBDEVICE }
