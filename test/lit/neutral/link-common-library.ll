; RUN: spoke-opt -p link-common-library %s > %t
; RUN: FileCheck %s --implicit-check-not=@cosf --implicit-check-not=@strcmp < %t
; RUN: not spoke-opt -p link-common-library --set=resources=%t.absent %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ABSENT

; What is called comes in as an internal function, which stands on the targets' math.
; CHECK-DAG: define internal {{.*}}float @sinf(
; CHECK-DAG: declare {{.*}}float @__spoke_sin_f32(
; CHECK-DAG: define internal {{.*}}i64 @strlen(
; CHECK-DAG: declare i32 @fclose(
; CHECK-DAG: define void @kernel(

; The user's own definition wins.
; CHECK-DAG: ret float 4.2
define internal float @tanf(float %x) {
  ret float 42.0
}

; ABSENT: cannot read '{{.*}}.absent/common.bc'

define void @kernel(ptr %arguments) {
  %sine = call float @sinf(float 1.0)
  %tangent = call float @tanf(float %sine)
  %length = call i64 @strlen(ptr %arguments)
  %status = call i32 @fclose(ptr %arguments)
  ret void
}

declare float @sinf(float)
declare i64 @strlen(ptr)
declare i32 @fclose(ptr)
