; RUN: spoke-opt -p opencl-divergent-joins %s | FileCheck %s

; A truth value that a branch has tested is copied before it becomes a real number.
; CHECK: [[COPY:%.*]] = xor i1 %first,
; CHECK: uitofp i1 [[COPY]] to float
; CHECK: uitofp i1 %untested to float
define void @kernel(ptr %to) {
entry:
  %id = call i64 @_Z12get_local_idj(i32 0)
  %first = icmp ult i64 %id, 2
  %untested = icmp ult i64 %id, 5
  br i1 %first, label %arm, label %end
arm:
  store i32 0, ptr %to
  br label %end
end:
  %one = uitofp i1 %first to float
  %other = uitofp i1 %untested to float
  %sum = fadd float %one, %other
  store float %sum, ptr %to
  ret void
}
declare i64 @_Z12get_local_idj(i32) memory(none)
