; RUN: spoke-opt --lower=opencl %s > %t
; RUN: FileCheck %s < %t
; RUN: sed '/^.. image/d' %t > %t.cl
; RUN: clang -fsyntax-only -w -target nvptx64 -cl-std=CL1.2 -DSPOKE_NVIDIA -Dasm=__asm__ %t.cl

; CHECK-LABEL: kernel void item(
; A test in the body hides the counter, at any width.
; CHECK: = (int)hidden_uint([[COUNTER:v[0-9]+]]) > (int)v
; CHECK: = (ulong)hidden_ulong(v{{[0-9]+}}) < v
; One for equality, one of other values and the loop's own do not.
; CHECK-NOT: hidden
; CHECK: #ifdef SPOKE_VARIANTS
define void @item(ptr %arguments) {
entry:
  %at = load ptr, ptr %arguments
  %bound = load volatile i32, ptr %at
  %wide_bound = load volatile i64, ptr %at
  %rounds = load volatile i32, ptr %at
  br label %round
round:
  %k = phi i32 [ 0, %entry ], [ %next, %round ]
  %above = icmp sgt i32 %k, %bound
  %wide = zext i32 %k to i64
  %below = icmp ult i64 %wide, %wide_bound
  %equal = icmp eq i32 %k, %bound
  %loaded = load volatile i32, ptr %at
  %other = icmp slt i32 %loaded, %bound
  %first = and i1 %above, %below
  %second = and i1 %equal, %other
  %either = or i1 %first, %second
  %number = zext i1 %either to i32
  store volatile i32 %number, ptr %at
  %next = add i32 %k, 1
  %again = icmp ult i32 %next, %rounds
  br i1 %again, label %round, label %done
done:
  ret void
}
