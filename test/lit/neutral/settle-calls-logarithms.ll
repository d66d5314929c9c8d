; RUN: spoke-opt -p settle-calls %s | FileCheck %s

; As std::generate_canonical counts the bits of an engine, here log(2^24) / log(2).
; CHECK-LABEL: @bits_of_an_engine(
; CHECK-NEXT: ret i64 24
define i64 @bits_of_an_engine() {
  %range = call x86_fp80 @logl(x86_fp80 0xK40178000000000000000)
  %two = call x86_fp80 @logl(x86_fp80 0xK40008000000000000000)
  %ratio = fdiv x86_fp80 %range, %two
  %bits = fptoui x86_fp80 %ratio to i64
  ret i64 %bits
}

; A double's logarithm would end in zeros.
; CHECK-LABEL: @all_digits(
; CHECK-NEXT: ret x86_fp80 0xK3FFEB17217F7D1CF79AC
define x86_fp80 @all_digits() {
  %two = call x86_fp80 @logl(x86_fp80 0xK40008000000000000000)
  ret x86_fp80 %two
}

; CHECK-LABEL: @unknown(
; CHECK-NEXT: call x86_fp80 @logl(x86_fp80 %x)
define x86_fp80 @unknown(x86_fp80 %x) {
  %logarithm = call x86_fp80 @logl(x86_fp80 %x)
  ret x86_fp80 %logarithm
}

declare x86_fp80 @logl(x86_fp80)
