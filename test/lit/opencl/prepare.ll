; RUN: split-file %s %t
; DEFINE: %{prepare} = spoke-opt -p resolve-print-buffer -p opencl-prepare
; RUN: %{prepare} %t/before.ll | FileCheck %s --check-prefix=BEFORE
; RUN: %{prepare} %t/after.ll | FileCheck %s --check-prefix=AFTER

; BEFORE: "spoke-fails-before-barrier"
;--- before.ll
define void @kernel(ptr %arguments) {
entry:
  br label %loop
loop:
  call void @__spoke_work_group_barrier()
  %state = load i32, ptr %arguments
  switch i32 %state, label %loop [i32 0, label %fails
                                  i32 1, label %ends]
fails:
  call void @llvm.trap()
  unreachable
ends:
  ret void
}
declare void @__spoke_work_group_barrier()

; Nobody waits for a work-item that fails after the last barrier.
; AFTER: store i32 1
; AFTER: [[COUNT:%.*]] = getelementptr i8, ptr %{{.*}}, i64 12
; AFTER-NEXT: atomicrmw umax ptr [[COUNT]], i32 1 syncscope("device") monotonic
; AFTER-NEXT: ret void
; AFTER-NOT: "spoke-fails-before-barrier"
;--- after.ll
define void @kernel(ptr %arguments) {
  %width = call i32 @__spoke_sub_group_width()
  store i32 %width, ptr %arguments
  call void @__spoke_work_group_barrier()
  call void @llvm.trap()
  unreachable
}
declare i32 @__spoke_sub_group_width()
declare void @__spoke_work_group_barrier()
