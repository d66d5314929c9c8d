; RUN: spoke-opt -p cuda-textures -p 'function(simplifycfg)' %s | FileCheck %s

; CHECK-LABEL: @sampled(
; CHECK: "tex.2d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6}];"
; CHECK: "tex.3d.v4.s32.f32 {$0, $1, $2, $3}, [$4, {$5, $6, $7, $8}];"
define <4 x i32> @sampled(ptr %image, float %x, float %y) {
  %real = call <4 x i32> @__spoke_sample_texel(ptr %image, i32 2, float %x, float %y, float 0.0, i8 102)
  %whole = call <4 x i32> @__spoke_sample_texel(ptr %image, i32 3, float %x, float %y, float %y, i8 105)
  %both = xor <4 x i32> %real, %whole
  ret <4 x i32> %both
}

; A size that is known leaves one instruction, whose first axis counts bytes.
; CHECK-LABEL: @written(
; CHECK-NOT: switch
; CHECK: mul i32 %x, 8
; CHECK: asm sideeffect "sust.b.2d.v4.b16.zero [$0, {$1, $2}], {$3, $4, $5, $6};"
; CHECK-NOT: sust
define void @written(ptr %image, i32 %x, i32 %y, <4 x i32> %texel) {
  call void @__spoke_write_texel(ptr %image, i32 2, i32 %x, i32 %y, i32 0, i32 8, <4 x i32> %texel)
  ret void
}

; CHECK-LABEL: @read(
; CHECK: switch i32 %bytes
; CHECK: suld.b.2d.b8.zero
; CHECK: suld.b.2d.v4.b32.zero
define <4 x i32> @read(ptr %image, i32 %x, i32 %y, i32 %bytes) {
  %texel = call <4 x i32> @__spoke_read_texel(ptr %image, i32 2, i32 %x, i32 %y, i32 0, i32 %bytes)
  ret <4 x i32> %texel
}
declare <4 x i32> @__spoke_sample_texel(ptr, i32, float, float, float, i8)
declare <4 x i32> @__spoke_read_texel(ptr, i32, i32, i32, i32, i32)
declare void @__spoke_write_texel(ptr, i32, i32, i32, i32, i32, <4 x i32>)
