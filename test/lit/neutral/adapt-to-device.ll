; RUN: spoke-opt -p adapt-to-device %s | FileCheck %s --implicit-check-not=landingpad

; CHECK-LABEL: define void @catches() #{{[0-9]+}} {
; CHECK-NEXT: call void @work()
; CHECK-NEXT: br label %next
define void @catches() personality ptr @__gxx_personality_v0 {
  invoke void @work() to label %next unwind label %cleanup
next:
  ret void
cleanup:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

; CHECK-LABEL: define void @chooses(
; CHECK-NOT: @host_only
; CHECK: call void @work()
; CHECK-NOT: @host_only
; CHECK: }
define void @chooses() {
  %on_device = call i1 @__spoke_on_device()
  br i1 %on_device, label %device, label %host
device:
  call void @work()
  ret void
host:
  call void @host_only()
  ret void
}

; CHECK-LABEL: define i32 @passes_on(i32 %perhaps_unset)
; CHECK-NEXT: call i32 @passes_on(i32 %perhaps_unset)
define noundef i32 @passes_on(i32 noundef %perhaps_unset) {
  %same = call noundef i32 @passes_on(i32 noundef %perhaps_unset)
  ret i32 %same
}

; CHECK-LABEL: define void @instrumented(ptr %at) #{{[0-9]+}} {
; CHECK-NEXT: call void @work()
; CHECK-NEXT: ret void
define void @instrumented(ptr %at) !kcfi_type !0 !type !1 !func_sanitize !2 {
  call void @__ubsan_handle_add_overflow(ptr %at, i64 1, i64 2)
  call void @llvm.instrprof.increment(ptr @name, i64 0, i32 1, i32 0)
  call void @llvm.var.annotation(ptr %at, ptr @name, ptr @name, i32 1, ptr null)
  call void @work()
  ret void
}

; CHECK-LABEL: define void @sanitizer_trap(
; CHECK-NOT: ubsantrap
; CHECK: }
define void @sanitizer_trap() {
  call void @llvm.ubsantrap(i8 0)
  unreachable
}

; CHECK-LABEL: define void @users_trap(
; CHECK-NEXT: call void @llvm.trap()
define void @users_trap() {
  call void @llvm.trap()
  unreachable
}

; CHECK: define void @for_a_processor() [[DEVICE:#[0-9]+]]
define void @for_a_processor() uwtable sspstrong sanitize_address optsize "target-cpu"="znver4"
    "frame-pointer"="all" "no-trapping-math"="true" "no-builtins" "spoke-external" {
  ret void
}

; Only a `noinline` without `optnone` is the user's.
; CHECK: define void @unoptimised() [[PLAIN:#[0-9]+]]
define void @unoptimised() noinline optnone {
  ret void
}
; CHECK: define void @kept_apart() [[APART:#[0-9]+]]
define void @kept_apart() noinline {
  ret void
}

; CHECK: declare void @work() [[PLAIN]]
; CHECK-DAG: [[DEVICE]] = { nounwind "no-builtins" "no-trapping-math"="true" "spoke-external" }
; CHECK-DAG: [[PLAIN]] = { nounwind }
; CHECK-DAG: [[APART]] = { noinline nounwind }
declare void @work() "target-cpu"="znver4"
declare void @host_only()
declare i1 @__spoke_on_device()
declare i32 @__gxx_personality_v0(...)
declare void @__ubsan_handle_add_overflow(ptr, i64, i64)

@name = private constant [1 x i8] c"f"

!0 = !{i32 1}
!1 = !{i64 0, !"_ZTSFvPvE"}
!2 = !{i32 1, i32 2}
