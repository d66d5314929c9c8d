; RUN: mkdir -p %t/nvvm/libdevice
; RUN: sed -n 's/^; LIBDEVICE //p' %s | llvm-as -o %t/nvvm/libdevice/libdevice.10.bc
; RUN: spoke-opt -p cuda-link-libraries --set=cuda-path=%t %s | FileCheck %s

target triple = "nvptx64-nvidia-cuda"

; CHECK: call void @__nv_sincos(double %x, ptr [[SINE:%.*]], ptr [[COSINE:%.*]])
; CHECK-NEXT: [[S:%.*]] = load double, ptr [[SINE]]
; CHECK-NEXT: [[C:%.*]] = load double, ptr [[COSINE]]
; CHECK-NEXT: store volatile double [[C]]
; CHECK-NEXT: store volatile double [[S]]
; CHECK-NEXT: call double @__nv_sin(double %y)
; CHECK: seldom:
; CHECK-NEXT: call double @__nv_cos(double %y)
define void @kernel(ptr %out, double %x, double %y, i1 %is_wanted) {
  %cosine = call double @__spoke_cos_f64(double %x)
  store volatile double %cosine, ptr %out
  %sine = call double @__spoke_sin_f64(double %x)
  store volatile double %sine, ptr %out
  %alone = call double @__spoke_sin_f64(double %y)
  br i1 %is_wanted, label %seldom, label %end
seldom:
  %later = call double @__spoke_cos_f64(double %y)
  br label %end
end:
  ret void
}

declare double @__spoke_sin_f64(double)
declare double @__spoke_cos_f64(double)

; LIBDEVICE define double @__nv_sin(double %x) { ret double %x }
; LIBDEVICE define double @__nv_cos(double %x) { ret double %x }
; LIBDEVICE define void @__nv_sincos(double %x, ptr %sine, ptr %cosine) { ret void }
