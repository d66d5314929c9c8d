; RUN: spoke-opt --kind=range -p cuda-entry-points -p always-inline -p cuda-divisors %s | FileCheck %s
; RUN: spoke-opt --kind=range -p opencl-entry-point %s | FileCheck %s --check-prefixes=OPENCL

; CHECK-LABEL: define ptx_kernel void @kernel({{.*}} byval([128 x i8])
; CHECK-NOT: sdiv i32 %id
; CHECK-NOT: urem i32 %id
; What the launch does not know stays, and a long division is kept for long numbers.
; CHECK: udiv i32 %id{{.*}}, %loaded
; CHECK: udiv i32 %id{{.*}}, %short
; CHECK: br i1
; CHECK: udiv i64 %long
; CHECK: variants:{{.*}} over=s8 over=u8*12 over=u16

; OPENCL-NOT: sdiv i32 %id
; OPENCL-NOT: urem i32 %id
; OPENCL: variants:{{.*}} over=s8 over=u16 over=u8*12
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  %at8 = getelementptr i8, ptr %arguments, i64 8
  %at12 = getelementptr i8, ptr %arguments, i64 12
  %at16 = getelementptr i8, ptr %arguments, i64 16
  %width = load i32, ptr %at8
  %height = load i32, ptr %at12
  %count = load i64, ptr %at16
  %half = load i16, ptr %at8
  %long = load volatile i64, ptr %to
  %id = trunc i64 %long to i32
  %row = sdiv i32 %id, %width
  %plane = sdiv i32 %row, %width
  store volatile i32 %plane, ptr %to
  %area = mul i32 %height, %width
  %place = urem i32 %id, %area
  store volatile i32 %place, ptr %to
  %loaded = load i32, ptr %to
  %unknown = udiv i32 %id, %loaded
  store volatile i32 %unknown, ptr %to
  %short = zext i16 %half to i32
  %narrow = udiv i32 %id, %short
  store volatile i32 %narrow, ptr %to
  %part = udiv i64 %long, %count
  store volatile i64 %part, ptr %to
  ret void
}
