; RUN: spoke-opt --check %s | FileCheck %s --implicit-check-not='; error in'

@variable = global i32 0
@elsewhere = external constant i32
@_ZTV5shape = constant [1 x ptr] zeroinitializer
@numbers = constant [2 x i32] [i32 1, i32 2]
@points_to_numbers = constant ptr getelementptr (i32, ptr @numbers, i64 1)
@points_to_variable = constant { i32, ptr } { i32 0, ptr @variable }
@ring = constant ptr @ring

define void @is_allowed(ptr %arguments) {
  %array = alloca i32, i64 8
  %inner = load ptr, ptr @points_to_numbers
  %next = load ptr, ptr @ring
  %id = call i64 @__spoke_global_id(i32 0)
  %sine = call float @__spoke_sin_f32(float 1.0)
  %root = call float @llvm.sqrt.f32(float %sine)
  call void @spoke.keep(ptr %array)
  call void @helper()
  call void @helper()
  ret void
}

define internal void @helper() {
  ret void
}

define internal void @never_called() {
  call void asm "nop", ""()
  ret void
}

; CHECK: ; error in assembly: a kernel cannot use inline assembly
define void @assembly(ptr %arguments) {
  call void asm "nop", ""()
  ret void
}

; CHECK: ; error in indirect: a kernel cannot call a virtual function, or one through a pointer
define void @indirect(ptr %arguments) {
  call void %arguments()
  ret void
}

; CHECK: ; error in built_in: a kernel cannot use the processor's own built-in 'llvm.x86.rdtsc'
define void @built_in(ptr %arguments) {
  %time = call i64 @llvm.x86.rdtsc()
  ret void
}

; CHECK: ; error in variadic: a kernel cannot call the variadic function 'open'{{$}}
; CHECK: ; error in variadic: {{.*}} 'printf'; use sycl::ext::oneapi::experimental::printf
define void @variadic(ptr %arguments) {
  call void (...) @open()
  call void (...) @printf()
  ret void
}

; CHECK: ; error in recursive: a kernel cannot call 'odd()' recursively
; CHECK: ; error in recursive: a kernel cannot call 'even()' recursively
define void @recursive(ptr %arguments) {
  call void @_Z4evenv()
  ret void
}

define internal void @_Z4evenv() {
  call void @_Z3oddv()
  ret void
}
define internal void @_Z3oddv() {
  call void @_Z4evenv()
  ret void
}

; CHECK: ; error in unnamed_global:
; CHECK-SAME: a kernel must itself take the address of a device_global
define void @unnamed_global(ptr %arguments) {
  %at = call ptr @__spoke_device_global(ptr %arguments, i64 4)
  ret void
}

; CHECK: ; error in unnamed_constant:
; CHECK-SAME: a kernel must name a specialization constant directly
define void @unnamed_constant(ptr %arguments) {
  %at = call ptr @__spoke_specialization_constant(ptr %arguments, i64 4)
  ret void
}

; CHECK: ; error in unnamed_local: a kernel must itself take the address of a work_group_static
define void @unnamed_local(ptr %arguments) {
  %at = call ptr @__spoke_local_variable(ptr %arguments, i64 4)
  ret void
}

; CHECK: ; error in guarded: a kernel cannot use a static variable that is initialised at run time
define void @guarded(ptr %arguments) {
  call void @__cxa_guard_acquire()
  ret void
}

; A kernel gets each message once.
; CHECK: ; error in throws: a kernel cannot throw an exception
define void @throws(ptr %arguments) {
  call void @__cxa_allocate_exception()
  call void @__cxa_throw()
  ret void
}

; CHECK: ; error in casts: a kernel cannot use dynamic_cast
define void @casts(ptr %arguments) {
  call void @__dynamic_cast()
  ret void
}

; CHECK: ; error in allocates: a kernel cannot allocate or free memory
define void @allocates(ptr %arguments) {
  call void @_Znwm()
  call void @_ZdlPv()
  call void @malloc()
  call void @free()
  ret void
}

; CHECK: ; error in external: no file of the program defines 'marked()' as SYCL_EXTERNAL
define void @external(ptr %arguments) {
  call void @_Z6markedv()
  ret void
}

; CHECK: ; error in undefined:
; CHECK-SAME: a kernel cannot call 'unmarked()', which {{.*}} declare it SYCL_EXTERNAL
define void @undefined(ptr %arguments) {
  call void @_Z8unmarkedv()
  ret void
}

; CHECK: ; error in function_address: a kernel cannot use the address of the function 'helper'
define void @function_address(ptr %arguments) {
  store ptr @helper, ptr %arguments
  ret void
}

; CHECK: ; error in virtual_table:
; CHECK-SAME: a kernel cannot use virtual functions or run-time type information
define void @virtual_table(ptr %arguments) {
  store ptr @_ZTV5shape, ptr %arguments
  ret void
}

; CHECK: ; error in mutable: a kernel cannot use 'variable', a global or static variable
define void @mutable(ptr %arguments) {
  %value = load i32, ptr @variable
  ret void
}

; CHECK: ; error in mutable_by_a_constant:
; CHECK-SAME: a kernel cannot use 'variable', a global or static variable
define void @mutable_by_a_constant(ptr %arguments) {
  %value = load i32, ptr @points_to_variable
  ret void
}

; CHECK: ; error in constant_elsewhere:
; CHECK-SAME: a kernel cannot use 'elsewhere', which this source file does not define
define void @constant_elsewhere(ptr %arguments) {
  %value = load i32, ptr @elsewhere
  ret void
}

; CHECK: ; error in variable_length: a kernel cannot have an array of variable length
define void @variable_length(ptr %arguments) {
  %length = load i64, ptr %arguments
  %array = alloca i32, i64 %length
  ret void
}

; CHECK: ; error in computed_goto: a kernel cannot use a computed goto
define void @computed_goto(ptr %arguments) {
  indirectbr ptr %arguments, [label %next]
next:
  ret void
}

; CHECK: ; error in long_double: a kernel cannot compute with long double
define void @long_double(ptr %arguments) {
  %value = load x86_fp80, ptr %arguments
  %sum = fadd x86_fp80 %value, %value
  ret void
}

; CHECK: ; error in quadruple: a kernel cannot compute with long double
define void @quadruple(ptr %arguments) {
  %value = load fp128, ptr %arguments
  %short = fptrunc fp128 %value to float
  ret void
}

; Three are enough, but the link step must learn of every SYCL_EXTERNAL function.
; CHECK: ; error in many: a kernel cannot use inline assembly
; CHECK: ; error in many: a kernel cannot use dynamic_cast
; CHECK: ; error in many: a kernel cannot throw an exception
; CHECK: ; error in many: no file of the program defines 'marked()'
define void @many(ptr %arguments) {
  call void asm "nop", ""()
  call void @__dynamic_cast()
  call void @__cxa_throw()
  call void @malloc()
  call void @_Z6markedv()
  ret void
}

declare i64 @__spoke_global_id(i32)
declare float @__spoke_sin_f32(float)
declare ptr @__spoke_device_global(ptr, i64)
declare ptr @__spoke_specialization_constant(ptr, i64)
declare ptr @__spoke_local_variable(ptr, i64)
declare void @spoke.keep(ptr)
declare void @open(...)
declare void @printf(...)
declare void @_Z6markedv() "spoke-external"
declare void @_Z8unmarkedv()
declare void @__cxa_guard_acquire()
declare void @__cxa_allocate_exception()
declare void @__cxa_throw()
declare void @__dynamic_cast()
declare void @_Znwm()
declare void @_ZdlPv()
declare void @malloc()
declare void @free()
