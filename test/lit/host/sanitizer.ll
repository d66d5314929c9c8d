; RUN: spoke-opt -p host-check-accesses -p host-announce-items %s | FileCheck %s

; CHECK: @spoke.sanitizer = dso_local global { ptr, ptr, i32 } { ptr null,
; CHECK-LABEL: define void @kernel(ptr %arguments) {
; CHECK: [[X:%.*]] = call i64 @__spoke_global_id(i32 0)
; CHECK: call void %{{.*}}(i64 [[X]], i64
define void @kernel(ptr %arguments) memory(readwrite, inaccessiblemem: none) {
  %own = alloca i32
; The arguments, private variables and the collectives' memory are nobody else's.
; CHECK-NEXT: %data = load ptr, ptr %arguments
; CHECK-NEXT: store i32 0, ptr %own
; CHECK-NEXT: %scratch = call
; CHECK-NEXT: store i32 0, ptr %scratch
  %data = load ptr, ptr %arguments
  store i32 0, ptr %own
  %scratch = call ptr @__spoke_group_scratch(i64 4)
  store i32 0, ptr %scratch

; CHECK: [[READ:%.*]] = call ptr %{{.*}}(ptr %data, i64 8, i32 1, i32 0)
; CHECK-NEXT: load i64, ptr [[READ]]
  %value = load i64, ptr %data
; CHECK: [[WRITTEN:%.*]] = call ptr %{{.*}}(ptr %local, i64 8, i32 2, i32 0)
; CHECK-NEXT: store i64 %value, ptr [[WRITTEN]]
  %local = call ptr @__spoke_local_memory()
  store i64 %value, ptr %local
; It reads, writes, is atomic within its group, and releases.
; CHECK: call ptr %{{.*}}(ptr %data, i64 4, i32 79, i32 0)
  atomicrmw add ptr %data, i32 1 syncscope("workgroup") release

; CHECK: call void %{{.*}}(i32 0)
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK: call void %{{.*}}(i32 0)
  call void @__spoke_work_group_barrier()

; CHECK: call ptr %{{.*}}(ptr %local, i64 %value, i32 1, i32 0)
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr %own,
  call void @llvm.memcpy.p0.p0.i64(ptr %own, ptr %local, i64 %value, i1 false)
  ret void
}

declare ptr @__spoke_group_scratch(i64)
declare ptr @__spoke_local_memory()
declare void @__spoke_work_group_barrier() convergent
