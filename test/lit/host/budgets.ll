; Each limit of budget.hpp, from both sides. A call of @step weighs one, in a pack too.
; DEFINE: %{repeat} = awk -f %S/repeat.awk -v times
; DEFINE: %{opt} = spoke-opt --kind=range --set optimization-level=2 --sub-group-size=8
; DEFINE: %{widen} = %{opt} -p host-copy-for-packs -p host-widen
; DEFINE: %{check} = FileCheck %s --check-prefix

; RUN: %{repeat}=1400 %s | %{widen} | %{check}=INTERIOR
; RUN: %{repeat}=1500 %s | %{widen} | %{check}=ONE-BODY
; INTERIOR: "spoke-has-interior"
; ONE-BODY: = { "spoke-lanes"="8" }

; The plan's sixth word asks for a copy for full packs. An interior already is one.
; RUN: %{repeat}=1400 %s | sed 's/icmp ult i64/icmp ult i64 1, 2 ;/' | %{widen} -p host-variants \
; RUN:   | %{check}=PLAN -DCOPIES=1 -DINTERIOR=0
; RUN: %{repeat}=1400 %s | %{widen} -p host-variants | %{check}=PLAN -DCOPIES=0 -DINTERIOR=1
; RUN: %{repeat}=1500 %s | %{widen} -p host-variants | %{check}=PLAN -DCOPIES=0 -DINTERIOR=0
; PLAN: [i64 1, i64 8, i64 8, i64 0, i64 0, i64 [[COPIES]], i64 0,
; PLAN-SAME: {{^}} i64 [[INTERIOR]], i64 0, i64 0, i64 0, i64 0]

; RUN: %{repeat}=11900 %s | %{widen} -p host-variants | %{check}=EACH-SET
; RUN: %{repeat}=12000 %s | %{widen} -p host-variants | %{check}=ONE-SET
; EACH-SET: [3 x {{.*}} @k_avx512_x8, {{.*}} @k_avx2_x8, {{.*}} @k_baseline_x1,
; ONE-SET: [2 x {{.*}} @k_avx2_x8, {{.*}} @k_baseline_x1,

; RUN: %{repeat}=11900 %s | %{opt} -p host-variants | %{check}=SCALAR-AVX2
; RUN: %{repeat}=12000 %s | %{opt} -p host-variants | %{check}=BASELINE
; SCALAR-AVX2: [2 x {{.*}} @k_avx2_x1, {{.*}} @k_baseline_x1,
; BASELINE: [1 x {{.*}} @k_baseline_x1,

; A vector weighs one for each 256 bits.
; DEFINE: %{heavy} = sed 's/call void @step()/call void @heavy(<1000 x i256> poison)/' %s
; RUN: %{heavy} | %{repeat}=59 | %{widen} -p host-variants | %{check}=ONE-SET
; RUN: %{heavy} | %{repeat}=60 | %{widen} -p host-variants | %{check}=BASELINE

; A scatter weighs four for each lane, so these are light only until they are widened.
; DEFINE: %{scatters} = sed 's/call void @step()/store i32 NTH, ptr %%far/' %s
; RUN: %{scatters} | %{repeat}=1500 | %{widen} -p host-variants | %{check}=ONE-SET
; RUN: %{scatters} | %{repeat}=1900 | %{widen} -p host-variants | %{check}=SCALAR-AVX2
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @k(ptr %a) {
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %far = getelementptr [100 x i32], ptr %a, i64 %i
  %inside = icmp ult i64 %i, 100
  %flag = zext i1 %inside to i32
  store i32 %flag, ptr %p
  ; from here
  call void @step()
  ; repeat
  ret void
}
declare void @step()
declare void @heavy(<1000 x i256>)
declare i64 @__spoke_global_id(i32) memory(none)
