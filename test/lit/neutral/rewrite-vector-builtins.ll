; RUN: spoke-opt -p rewrite-vector-builtins %s | FileCheck %s

; With a NaN, or with two zeros, the instructions give their second operand.
; CHECK-LABEL: @least(
; CHECK-NEXT: [[TEST:%.*]] = fcmp olt <4 x float> %a, %b
; CHECK-NEXT: [[LEAST:%.*]] = select <4 x i1> [[TEST]], <4 x float> %a, <4 x float> %b
; CHECK-NEXT: ret <4 x float> [[LEAST]]
define <4 x float> @least(<4 x float> %a, <4 x float> %b) {
  %least = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %least
}

; CHECK-LABEL: @greatest(
; CHECK-NEXT: [[TEST:%.*]] = fcmp ogt <4 x double> %a, %b
; CHECK-NEXT: select <4 x i1> [[TEST]], <4 x double> %a, <4 x double> %b
define <4 x double> @greatest(<4 x double> %a, <4 x double> %b) {
  %greatest = call <4 x double> @llvm.x86.avx.max.pd.256(<4 x double> %a, <4 x double> %b)
  ret <4 x double> %greatest
}

; CHECK-LABEL: @estimates(
; CHECK-NEXT: [[INVERSE:%.*]] = fdiv <4 x float> splat (float 1.000000e+00), %a
; CHECK-NEXT: [[ROOT:%.*]] = call <4 x float> @llvm.sqrt.v4f32(<4 x float> [[INVERSE]])
; CHECK-NEXT: fdiv <4 x float> splat (float 1.000000e+00), [[ROOT]]
define <4 x float> @estimates(<4 x float> %a) {
  %inverse = call <4 x float> @llvm.x86.sse.rcp.ps(<4 x float> %a)
  %root = call <4 x float> @llvm.x86.sse.rsqrt.ps(<4 x float> %inverse)
  ret <4 x float> %root
}

; A negative zero has a sign too.
; CHECK-LABEL: @signs(
; CHECK-NEXT: ret i32 9
define i32 @signs() {
  %bits = call i32 @llvm.x86.sse.movmsk.ps(
      <4 x float> <float -1.0, float 0.0, float 2.0, float -0.0>)
  ret i32 %bits
}

; CHECK-LABEL: @blend(
; CHECK-NEXT: select <2 x i1> <i1 true, i1 false>, <2 x double> %b, <2 x double> %a
define <2 x double> @blend(<2 x double> %a, <2 x double> %b) {
  %mixed = call <2 x double> @llvm.x86.sse41.blendvpd(<2 x double> %a, <2 x double> %b,
                                                      <2 x double> <double -0.0, double 1.0>)
  ret <2 x double> %mixed
}

; A count of the width or more would be poison in IR.
; CHECK-LABEL: @shift_left(
; CHECK-NEXT: [[LIMITED:%.*]] = call i32 @llvm.umin.i32(i32 %count, i32 15)
; CHECK-NEXT: trunc i32 [[LIMITED]] to i16
; CHECK: [[SHIFTED:%.*]] = shl <8 x i16> %a,
; CHECK-NEXT: [[FITS:%.*]] = icmp ule i32 %count, 15
; CHECK-NEXT: select i1 [[FITS]], <8 x i16> [[SHIFTED]], <8 x i16> zeroinitializer
define <8 x i16> @shift_left(<8 x i16> %a, i32 %count) {
  %shifted = call <8 x i16> @llvm.x86.sse2.pslli.w(<8 x i16> %a, i32 %count)
  ret <8 x i16> %shifted
}

; CHECK-LABEL: @shift_right(
; CHECK: [[SHIFTED:%.*]] = lshr <4 x i64> %a,
; CHECK-NEXT: [[FITS:%.*]] = icmp ule i32 %count, 63
; CHECK-NEXT: select i1 [[FITS]], <4 x i64> [[SHIFTED]], <4 x i64> zeroinitializer
define <4 x i64> @shift_right(<4 x i64> %a, i32 %count) {
  %shifted = call <4 x i64> @llvm.x86.avx2.psrli.q(<4 x i64> %a, i32 %count)
  ret <4 x i64> %shifted
}

; CHECK-LABEL: @shift_with_sign(
; CHECK-NEXT: @llvm.umin.i32(i32 %count, i32 31)
; CHECK: [[SHIFTED:%.*]] = ashr <4 x i32> %a,
; CHECK-NEXT: ret <4 x i32> [[SHIFTED]]
define <4 x i32> @shift_with_sign(<4 x i32> %a, i32 %count) {
  %shifted = call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> %a, i32 %count)
  ret <4 x i32> %shifted
}

; What does not fit, as a NaN does not, becomes the least integer.
; CHECK-LABEL: @truncated(
; CHECK-NEXT: [[SIZE:%.*]] = call <4 x float> @llvm.fabs.v4f32(<4 x float> %a)
; CHECK-NEXT: [[FITS:%.*]] = fcmp olt <4 x float> [[SIZE]], splat (float 0x41E0000000000000)
; CHECK-NEXT: [[WHOLE:%.*]] = fptosi <4 x float> %a to <4 x i32>
; CHECK-NEXT: select <4 x i1> [[FITS]], <4 x i32> [[WHOLE]], <4 x i32> splat (i32 -2147483648)
define <4 x i32> @truncated(<4 x float> %a) {
  %whole = call <4 x i32> @llvm.x86.sse2.cvttps2dq(<4 x float> %a)
  ret <4 x i32> %whole
}

; CHECK-LABEL: @nearest(
; CHECK-NEXT: [[ROUNDED:%.*]] = call <4 x float> @llvm.rint.v4f32(<4 x float> %a)
; CHECK: fptosi <4 x float> [[ROUNDED]] to <4 x i32>
define <4 x i32> @nearest(<4 x float> %a) {
  %whole = call <4 x i32> @llvm.x86.sse2.cvtps2dq(<4 x float> %a)
  ret <4 x i32> %whole
}

; Two doubles fill half of the result, and zeros the rest.
; CHECK-LABEL: @pairs(
; CHECK-NEXT: [[LOW:%.*]] = fptrunc <2 x double> %a to <2 x float>
; CHECK-NEXT: shufflevector <2 x float> [[LOW]], <2 x float> zeroinitializer,
; CHECK-SAME: <i32 0, i32 1, i32 2, i32 3>
; CHECK-NEXT: [[ROUNDED:%.*]] = call <2 x double> @llvm.rint.v2f64(<2 x double> %a)
; CHECK: fptosi <2 x double> [[ROUNDED]] to <2 x i32>
; CHECK: shufflevector <2 x i32> %{{.*}}, <2 x i32> zeroinitializer
; CHECK-NOT: rint
; CHECK: fptosi <2 x double> %a to <2 x i32>
; CHECK: shufflevector <2 x i32> %{{.*}}, <2 x i32> zeroinitializer
define void @pairs(<2 x double> %a) {
  %narrow = call <4 x float> @llvm.x86.sse2.cvtpd2ps(<2 x double> %a)
  %nearest = call <4 x i32> @llvm.x86.sse2.cvtpd2dq(<2 x double> %a)
  %truncated = call <4 x i32> @llvm.x86.sse2.cvttpd2dq(<2 x double> %a)
  ret void
}

; Bit 3 only silences exceptions. Bit 2 asks for the current mode, whatever the lower ones say.
; CHECK-LABEL: @rounding(
; CHECK-NEXT: @llvm.rint.v4f32
; CHECK-NEXT: @llvm.floor.v4f32
; CHECK-NEXT: @llvm.ceil.v4f32
; CHECK-NEXT: @llvm.trunc.v4f32
; CHECK-NEXT: @llvm.rint.v4f32
define void @rounding(<4 x float> %a) {
  %nearest = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 8)
  %down = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 9)
  %up = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 2)
  %inwards = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 3)
  %current = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %a, i32 5)
  ret void
}

; These have names like the above, and other meanings.
; CHECK-LABEL: @other_built_ins(
; CHECK-NEXT: @llvm.x86.sse.min.ss(
; CHECK-NEXT: @llvm.x86.sse2.psll.d(
; CHECK-NEXT: @llvm.x86.rdtsc(
define void @other_built_ins(<4 x float> %a, <4 x i32> %b) {
  %first = call <4 x float> @llvm.x86.sse.min.ss(<4 x float> %a, <4 x float> %a)
  %shifted = call <4 x i32> @llvm.x86.sse2.psll.d(<4 x i32> %b, <4 x i32> %b)
  %time = call i64 @llvm.x86.rdtsc()
  ret void
}

; The text has the operands backwards.
; CHECK-LABEL: @one_instruction(
; CHECK-NEXT: [[TEST:%.*]] = fcmp olt <4 x float> %b, %a
; CHECK-NEXT: select <4 x i1> [[TEST]], <4 x float> %b, <4 x float> %a
; CHECK-NEXT: [[TEST:%.*]] = fcmp ogt <4 x float> %b, %a
; CHECK-NEXT: select <4 x i1> [[TEST]], <4 x float> %b, <4 x float> %a
; CHECK-NEXT: @llvm.fma.v4f32(<4 x float> %b, <4 x float> %a, <4 x float> %c)
define void @one_instruction(<4 x float> %a, <4 x float> %b, <4 x float> %c) {
  %least = call <4 x float> asm "minps $1, $0", "=x,x,0"(<4 x float> %a, <4 x float> %b)
  %greatest = call <4 x float> asm "vmaxps $1, $2, $0", "=x,x,x"(<4 x float> %a, <4 x float> %b)
  %sum = call <4 x float> asm "vfmadd231ps $1, $2, $0", "=x,x,x,0"(<4 x float> %a, <4 x float> %b,
                                                                   <4 x float> %c)
  ret void
}

; CHECK-LABEL: @other_instructions(
; CHECK-NEXT: %for_doubles = call <4 x float> asm
; CHECK-NEXT: %not_tied = call <4 x float> asm
; CHECK-NEXT: %from_memory = call <4 x float> asm
; CHECK-NEXT: %two = call <4 x float> asm
; CHECK-NEXT: %unknown = call <4 x float> asm
; CHECK-NEXT: call void asm "# a comment\0Anop"
define void @other_instructions(<4 x float> %a, ptr %at) {
  %for_doubles = call <4 x float> asm "minpd $1, $0", "=x,x,0"(<4 x float> %a, <4 x float> %a)
  %not_tied = call <4 x float> asm "minps $1, $0", "=x,x"(<4 x float> %a)
  %from_memory = call <4 x float> asm "minps $1, $0", "=x,*m,0"(ptr elementtype(<4 x float>) %at,
                                                                <4 x float> %a)
  %two = call <4 x float> asm "minps $1, $0; maxps $1, $0", "=x,x,0"(<4 x float> %a, <4 x float> %a)
  %unknown = call <4 x float> asm "addps $1, $0", "=x,x,0"(<4 x float> %a, <4 x float> %a)
  call void asm "# a comment\0Anop", ""()
  ret void
}

; CHECK-LABEL: @no_instruction(
; CHECK-NEXT: fence syncscope("singlethread") acq_rel
; CHECK-NEXT: ret float %a
define float @no_instruction(float %a, ptr %at) {
  call void asm sideeffect "# a comment", ""()
  call void asm sideeffect "", "~{memory}"()
  call void asm "", "=*m,*m"(ptr elementtype(i32) %at, ptr elementtype(i32) %at)
  %hidden = call float asm "", "=x,0"(float %a)
  %either = call float asm " ", "=r|x,0|0"(float %hidden)
  ret float %either
}

; An output in memory takes an argument, and no place in the result.
; CHECK-LABEL: @several_outputs(
; CHECK-NEXT: [[FIRST:%.*]] = insertvalue { i32, i64 } zeroinitializer, i32 %a, 0
; CHECK-NEXT: [[BOTH:%.*]] = insertvalue { i32, i64 } [[FIRST]], i64 %b, 1
; CHECK-NEXT: ret { i32, i64 } [[BOTH]]
define { i32, i64 } @several_outputs(i32 %a, i64 %b, ptr %at) {
  %both = call { i32, i64 } asm "", "=r,=*m,=r,2,0"(ptr elementtype(i32) %at, i64 %b, i32 %a)
  ret { i32, i64 } %both
}

; CHECK-LABEL: @tied_to_another_type(
; CHECK-NEXT: call i64 asm ""
define i64 @tied_to_another_type(i32 %a) {
  %wide = call i64 asm "", "=r,0"(i32 %a)
  ret i64 %wide
}
