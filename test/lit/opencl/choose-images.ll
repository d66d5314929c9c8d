; RUN: spoke-opt --accessors=0,16 -p opencl-choose-images %s | FileCheck %s
; RUN: not spoke-opt -p opencl-choose-images %s 2>&1 | FileCheck %s --check-prefix=NONE

; CHECK: call <4 x i32> @__spoke_read_texel(ptr %one, i32 2, i32 7,
; CHECK: [[FIRST:%.*]] = load ptr
; CHECK: icmp eq ptr %chosen, [[FIRST]]
; CHECK: call <4 x i32> @__spoke_read_texel(ptr [[FIRST]], i32 2, i32 9,
; CHECK: [[PLACE:%.*]] = getelementptr inbounds i8, ptr %arguments, i64 16
; CHECK: [[SECOND:%.*]] = load ptr, ptr [[PLACE]]
; CHECK: call <4 x i32> @__spoke_read_texel(ptr [[SECOND]], i32 2, i32 9,
; CHECK: phi <4 x i32>

; NONE: it uses an image whose accessor it does not capture
define void @kernel(ptr %arguments) {
  %one = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 16
  %other = load ptr, ptr %field
  %known = call <4 x i32> @__spoke_read_texel(ptr %one, i32 2, i32 7, i32 0, i32 0, i32 4)
  %red = extractelement <4 x i32> %known, i32 0
  %is_dark = icmp eq i32 %red, 0
  %chosen = select i1 %is_dark, ptr %one, ptr %other
  %texel = call <4 x i32> @__spoke_read_texel(ptr %chosen, i32 2, i32 9, i32 0, i32 0, i32 4)
  store <4 x i32> %texel, ptr %arguments
  ret void
}
declare <4 x i32> @__spoke_read_texel(ptr, i32, i32, i32, i32, i32)
