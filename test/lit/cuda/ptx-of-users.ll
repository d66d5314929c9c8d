; DEFINE: %{lower} = spoke-opt --lower=cuda --kind=range --set=cuda-archs=all
; DEFINE: %{check} = FileCheck %s --implicit-check-not=image:
; RUN: sed '/^  .*activemask/d' %s | %{lower} | %{check} --check-prefixes=CHECK,TEXT
; RUN: sed '/^  .*call i32 asm/d' %s | %{lower} | %{check}

; Nobody knows what the text needs, so each architecture gets an image with the PTX version of
; CUDA 12.0. It may ask for the thread's id, so no thread runs four items.
; CHECK: image: ptx sm_90, variants: waits{{$}}
; CHECK: .version 8.0
; CHECK: image: ptx sm_80, variants: {{$}}
; CHECK: .version 8.0
; CHECK-NEXT: .target sm_80
; TEXT: mov.u32 %r{{[0-9]+}}, %clock;
; CHECK: image: ptx sm_70, variants: {{$}}
; CHECK: .version 8.0
; CHECK: image: ptx sm_60, variants: {{$}}
; CHECK: .version 8.0
; CHECK: image: ptx sm_50, variants: {{$}}
; CHECK: .version 8.0
define void @kernel(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  %at = getelementptr i32, ptr %data, i64 %id
  %value = call i32 asm "mov.u32 $0, %clock;", "=r"() memory(none) "spoke-ptx"
  %value = call i32 @llvm.nvvm.activemask()
  store i32 %value, ptr %at
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
