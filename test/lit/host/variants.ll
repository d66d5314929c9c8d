; DEFINE: %{packs} = -p host-copy-for-packs -p host-widen
; DEFINE: %{variants} = spoke-opt --set optimization-level=2 --kind=range
; RUN: %{variants} %{packs} -p host-variants %s | FileCheck %s --check-prefixes=PACKS,RANGE
; RUN: %{variants} -p host-variants %s | FileCheck %s --check-prefix=SCALAR
; RUN: spoke-opt --set optimization-level=0 --kind=single_task -p host-variants %s \
; RUN:   | FileCheck %s --check-prefix=TASK
; RUN: sed 's/x86_64-unknown/aarch64-unknown/' %s | %{variants} %{packs} -p host-variants \
; RUN:   | FileCheck %s --check-prefix=ARM --implicit-check-not='{{avx|tune-cpu}}'
; RUN: sed 's/;lane//' %s | %{variants} %{packs} -p host-variants --sub-group-size=32 \
; RUN:   | FileCheck %s --check-prefix=ROWS
; RUN: spoke-opt -p host-prepare -p host-variants --dimensions=3 --object-bytes=40 --sub-group-size=8 \
; RUN:   --scratch-slot-bytes=24 --set address-sanitizer=true %s \
; RUN:   | FileCheck %s --check-prefix=RECORD
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; A variant is its entry, requirements, lanes, and two sizes of private memory. The fastest is
; first, and the last needs nothing. Of those for packs, one has a body.
; PACKS: [3 x {{.*}} { ptr @k_avx512_x16, i32 7, i32 16, i64 0, i64 0 },
; PACKS-SAME: { ptr @k_avx2_x16, i32 5, i32 16, i64 0, i64 0 },
; PACKS-SAME: { ptr @k_baseline_x1, i32 0, i32 1, i64 0, i64 0 }]
; PACKS-NOT: define void @k
; PACKS: define internal i32 @k_avx2_x16(ptr noalias align 8 dereferenceable(64) %0, {{.*}} [[AVX2:#[0-9]+]]
; RANGE-NEXT: call i32 @__spoke_run_range(ptr %0, {{.*}}, ptr [[BODY:@[^,]*]], ptr @spoke.table
; RANGE: define internal void [[BODY]](ptr %0, ptr %1, i32 %2)
; RANGE-NEXT: call i32 @__spoke_host_active_lanes(ptr %1)
; RANGE: call i64 @__spoke_host_global_id(ptr %1, i32 0)
; PACKS: declare i32 @k_avx512_x16({{.*}} [[AVX512:#[0-9]+]]
; PACKS: define internal i32 @k_baseline_x1({{.*}} [[BASELINE:#[0-9]+]]
; PACKS: attributes [[AVX2]] = {{.*}} "target-features"="+avx2,+fma,+f16c,+bmi,+bmi2"
; PACKS: attributes [[AVX512]] = { "spoke-copy-of"="k_avx2_x16" {{.*}}+avx512f
; PACKS: attributes [[BASELINE]] = {{.*}} "target-features" "tune-cpu"="generic"

; A kernel that stays scalar still gains from AVX2, and needs no small ids.
; SCALAR: [2 x {{.*}} { ptr @k_avx2_x1, i32 1, i32 1, {{.*}} { ptr @k_baseline_x1, i32 0, i32 1,

; TASK: [1 x {{.*}} { ptr @k_baseline_x1, i32 0, i32 1,
; TASK: call i32 @__spoke_run_task(

; ARM: [2 x {{.*}} { ptr @k_baseline_x16, i32 4, i32 16, {{.*}} { ptr @k_baseline_x1, i32 0, i32 1,

; A pack stands for a sub-group only where none spans two rows.
; ROWS: { ptr @k_avx512_x32, i32 15, i32 32, {{.*}} { ptr @k_avx2_x32, i32 13, i32 32,
; ROWS-SAME: { ptr @k_baseline_x1, i32 0, i32 1,

; RECORD: constant [12 x i64] [i64 3, i64 1, i64 8, i64 0, i64 0, i64 0, i64 0,
; RECORD-SAME: {{^}} i64 0, i64 0, i64 0, i64 0, i64 0], align 8
; RECORD: @spoke.kernel = {{.*}}constant {{.*}}, i32 2, i32 40, i32 8, i32 8, i32 24, i32 1, ptr null }
; RECORD: call i32 @__spoke_run_groups(
define void @k(ptr %a) {
  %i = call i64 @__spoke_global_id(i32 0)
  ;lane %lane = call i32 @__spoke_lane_id()
  %p = getelementptr i32, ptr %a, i64 %i
  store i32 1, ptr %p
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
declare i32 @__spoke_lane_id() memory(none)
