; RUN: spoke-opt -p resolve-intrinsics --lower=cuda %s | FileCheck %s

; Shared memory starts at a multiple of 128, so a stricter object finds its place at run time.
; CHECK: .extern .shared .align 128 .b8 kernel_local[];
; CHECK: .local .align 256 .b8 __local_depot
; CHECK: and.b64 {{.*}}, 511;
define void @kernel(ptr %arguments) {
  %private = alloca [256 x i8], align 256
  %out = load ptr, ptr %arguments
  %shared = call ptr @__spoke_static_local(i64 512, i64 512)
  store volatile ptr %private, ptr %out
  store volatile ptr %shared, ptr %out
  ret void
}

declare ptr @__spoke_static_local(i64, i64)
