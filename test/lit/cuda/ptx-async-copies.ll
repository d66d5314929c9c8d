; RUN: spoke-opt --lower cuda --set=cuda-archs=all %s | FileCheck %s

; CHECK: .target sm_80
; CHECK: cp.async.cg.shared.global {{.*}}, 16;
; CHECK: cp.async.ca.shared.global {{.*}}, 4;
; CHECK: cp.async.wait_all;
; CHECK: .target sm_70
; CHECK-NOT: cp.async
define void @kernel(ptr %arguments) {
entry:
  %has = call i1 @__spoke_has_special_units()
  br i1 %has, label %copy, label %end
copy:
  %data = load ptr, ptr %arguments
  %tile = call ptr @__spoke_local_memory()
  call void @__spoke_start_copy(ptr %tile, ptr %data, i32 16)
  call void @__spoke_start_copy(ptr %tile, ptr %data, i32 4)
  call void @__spoke_finish_copies()
  br label %end
end:
  ret void
}
declare i1 @__spoke_has_special_units()
declare ptr @__spoke_local_memory()
declare void @__spoke_start_copy(ptr, ptr, i32)
declare void @__spoke_finish_copies()
