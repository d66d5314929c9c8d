; Inline assembly is PTX if the front end has marked it so. NVVM's intrinsics need no mark.
; RUN: split-file %s %t
; RUN: spoke-opt --check %t/checks.ll \
; RUN:   | FileCheck %s --check-prefix=CHECKS --implicit-check-not='; error in'
; RUN: spoke-opt -p find-facts --kind=range --pointers=0,8 %t/facts.ll \
; RUN:   | FileCheck %s --check-prefix=FACTS
; RUN: spoke-opt -p choose-inlining %t/inlining.ll | FileCheck %s --check-prefix=INLINING

;--- checks.ll
define void @marked(ptr %arguments) {
  call void asm sideeffect "membar.gl;", ""() "spoke-ptx"
  ret void
}

define void @built_in(ptr %arguments) {
  %lanes = call i32 @llvm.nvvm.activemask()
  ret void
}

; CHECKS: ; error in unmarked: {{.*}} inline assembly, other than PTX under #ifdef __NVPTX__
define void @unmarked(ptr %arguments) {
  call void asm sideeffect "membar.gl;", ""()
  ret void
}

; CHECKS: ; error in mark_on_a_call: a kernel cannot call 'elsewhere'
define void @mark_on_a_call(ptr %arguments) {
  call void @elsewhere() "spoke-ptx"
  ret void
}
declare void @elsewhere()

;--- facts.ll
; FACTS-LABEL: ; without_ptx: {{.*}} stays in its fields
; FACTS-NEXT: at 0: reads false, writes true, item bytes 4
; FACTS-NEXT: at 8: reads false, writes false
define void @without_ptx(ptr %arguments) {
  %out = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  %to = getelementptr i32, ptr %out, i64 %id
  store i32 1, ptr %to
  ret void
}

; PTX may write memory that it does not declare.
; FACTS-LABEL: ; with_ptx: {{.*}} reaches other memory
; FACTS-NEXT: at 0: reads true, writes true, item bytes 0
; FACTS-NEXT: at 8: reads true, writes true
define void @with_ptx(ptr %arguments) {
  %out = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  %to = getelementptr i32, ptr %out, i64 %id
  store i32 1, ptr %to
  call void asm "st.u32 [$0 + 4], 2;", "l"(ptr %to) memory(none) "spoke-ptx"
  ret void
}

; FACTS-LABEL: ; with_a_built_in: {{.*}} reaches other memory
define void @with_a_built_in(ptr %arguments) {
  %at = load ptr, ptr %arguments
  call void @llvm.nvvm.prefetch.L2(ptr %at)
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)

;--- inlining.ll
; The masks of collectives follow only the PTX that is in the kernel itself.
; INLINING: define internal void @has_ptx() [[NEEDED:#[0-9]+]]
define internal void @has_ptx() noinline {
  call void asm sideeffect "bar.sync 1;", ""() "spoke-ptx"
  ret void
}

; INLINING: define internal void @has_a_built_in() [[NEEDED]]
define internal void @has_a_built_in() noinline {
  %lanes = call i32 @llvm.nvvm.activemask()
  ret void
}

; INLINING: define internal void @has_other_assembly() [[APART:#[0-9]+]]
define internal void @has_other_assembly() noinline {
  call void asm sideeffect "nop", ""()
  ret void
}
; INLINING-DAG: [[NEEDED]] = { alwaysinline convergent }
; INLINING-DAG: [[APART]] = { noinline }
