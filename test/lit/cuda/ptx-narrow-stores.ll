; RUN: spoke-opt --lower cuda %s | FileCheck %s

; CHECK: mul.rn.f64 [[PRODUCT:%rd[0-9]+]]
; CHECK-NOT: mov.b64 [[PRODUCT]]
; CHECK: st{{.*}}.b64 {{.*}}, [[PRODUCT]];
; CHECK: mov.b64 [[PRODUCT]], [[PRODUCT]];
; CHECK-NEXT: st{{.*}}.b32 {{.*}}, [[PRODUCT]];
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %x = load double, ptr %data
  %product = fmul double %x, %x
  store volatile double %product, ptr %data
  %bits = bitcast double %product to i64
  %low = trunc i64 %bits to i32
  store volatile i32 %low, ptr %data
  ret void
}
