; RUN: spoke-opt --lower=cuda %s | grep -E '(ld|st).global' | FileCheck %s

; A loop with a variable step keeps the pass's work to the end: eight loads, then eight stores.
; CHECK: ld.global
; CHECK-NEXT: ld.global
; CHECK-NEXT: ld.global
; CHECK-NEXT: ld.global
; CHECK-NEXT: ld.global
; CHECK-NEXT: ld.global
; CHECK-NEXT: ld.global
; CHECK-NEXT: ld.global
; CHECK-NEXT: st.global
define void @kernel(ptr %arguments) {
entry:
  %in = load ptr, ptr %arguments
  %field = getelementptr inbounds i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  %first = call i64 @__spoke_global_id(i32 0)
  %step = call i64 @__spoke_global_size(i32 0)
  br label %loop
loop:
  %i = phi i64 [ %first, %entry ], [ %next, %loop ]
  %from = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %from
  %to = getelementptr float, ptr %out, i64 %i
  store float %value, ptr %to
  %next = add i64 %i, %step
  %more = icmp ult i64 %next, 1000000
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare i64 @__spoke_global_id(i32) memory(none)
declare i64 @__spoke_global_size(i32) memory(none)
