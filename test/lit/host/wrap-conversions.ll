; RUN: spoke-opt -p host-wrap-conversions %s | FileCheck %s

; CHECK: [[WORD:%.*]] = fptosi float %x to i32
; CHECK: trunc i32 [[WORD]] to i8
; CHECK: [[WORDS:%.*]] = fptosi <2 x double> %pair to <2 x i32>
; CHECK: trunc <2 x i32> [[WORDS]] to <2 x i16>
; CHECK: %word = fptoui float %x to i32
define void @kernel(ptr %to, float %x, <2 x double> %pair) {
  %byte = fptoui float %x to i8
  store i8 %byte, ptr %to
  %shorts = fptosi <2 x double> %pair to <2 x i16>
  store <2 x i16> %shorts, ptr %to
  %word = fptoui float %x to i32
  store i32 %word, ptr %to
  ret void
}
