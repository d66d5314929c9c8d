; RUN: spoke-opt -p find-facts --kind=range --pointers=0,8 %s | FileCheck %s
; RUN: spoke-opt -p find-facts --kind=nd_range --pointers=0,8 %s | not grep 'item bytes [1-9]'
; RUN: spoke-opt -p find-facts --kind=range --dimensions=2 --pointers=0,8 %s \
; RUN:   | not grep 'item bytes [1-9]'
; RUN: spoke-opt -p resolve-print-buffer -p find-facts %s | FileCheck %s --check-prefix=HIDDEN

@table = constant [4 x i32] zeroinitializer

; CHECK-LABEL: ; own_elements: {{.*}} aspects [], stays in its fields
; CHECK-NEXT: at 0: reads true, writes false, item bytes 4
; CHECK-NEXT: at 8: reads false, writes true, item bytes 4
define void @own_elements(ptr %arguments) {
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  %id = call i64 @__spoke_global_id(i32 0)
  %from = getelementptr float, ptr %in, i64 %id
  %value = load float, ptr %from
  %to = getelementptr float, ptr %out, i64 %id
  store float %value, ptr %to
  ret void
}

; CHECK-LABEL: ; part_of_an_element:
; CHECK-NEXT: at 0: reads false, writes true, item bytes 0
; CHECK-NEXT: at 8: reads false, writes false, item bytes 0
define void @part_of_an_element(ptr %arguments) {
  %out = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  %to = getelementptr [2 x float], ptr %out, i64 %id
  store float 0.0, ptr %to
  ret void
}

; CHECK-LABEL: ; only_some_items:
; CHECK-NEXT: at 0: reads false, writes true, item bytes 0
define void @only_some_items(ptr %arguments, i1 %wanted) {
  %out = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  br i1 %wanted, label %store, label %done
store:
  %to = getelementptr float, ptr %out, i64 %id
  store float 0.0, ptr %to
  br label %done
done:
  ret void
}

; CHECK-LABEL: ; also_a_neighbour:
; CHECK-NEXT: at 0: reads true, writes true, item bytes 0
define void @also_a_neighbour(ptr %arguments) {
  %data = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  %next = add i64 %id, 1
  %from = getelementptr float, ptr %data, i64 %next
  %value = load float, ptr %from
  %to = getelementptr float, ptr %data, i64 %id
  store float %value, ptr %to
  ret void
}

; CHECK-LABEL: ; atomics: {{.*}} aspects [], stays in its fields
; CHECK-NEXT: at 0: reads true, writes true, item bytes 0
; CHECK-NEXT: at 8: reads true, writes false, item bytes 0
define void @atomics(ptr %arguments) {
  %counter = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %flags = load ptr, ptr %field
  %id = call i64 @__spoke_global_id(i32 0)
  %own = getelementptr i32, ptr %flags, i64 %id
  %flag = load atomic i32, ptr %own monotonic, align 4
  %old = atomicrmw add ptr %counter, i32 %flag monotonic
  ret void
}

; CHECK-LABEL: ; block_copy: {{.*}} stays in its fields
; CHECK-NEXT: at 0: reads true, writes false
; CHECK-NEXT: at 8: reads false, writes true
define void @block_copy(ptr %arguments) {
  %in = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %out = load ptr, ptr %field
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 64, i1 false)
  ret void
}

; CHECK-LABEL: ; either_pointer: {{.*}} stays in its fields
; CHECK-NEXT: at 0: reads false, writes true
; CHECK-NEXT: at 8: reads false, writes true
define void @either_pointer(ptr %arguments, i1 %which) {
  %first = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %second = load ptr, ptr %field
  %either = select i1 %which, ptr %first, ptr %second
  store i32 0, ptr %either
  ret void
}

; CHECK-LABEL: ; own_memory: {{.*}} stays in its fields
; CHECK-NEXT: at 0: reads false, writes false
define void @own_memory(ptr %arguments) {
  %private = alloca i32
  %value = load i32, ptr @table
  store i32 %value, ptr %private
  %local = call ptr @__spoke_local_memory()
  store i32 %value, ptr %local
  ret void
}

; An address of unknown origin may be a copy of any field.
; CHECK-LABEL: ; follows_a_pointer: {{.*}} reaches other memory
; CHECK-NEXT: at 0: reads true, writes true, item bytes 0
; CHECK-NEXT: at 8: reads true, writes true, item bytes 0
define void @follows_a_pointer(ptr %arguments) {
  %rows = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  %own = getelementptr ptr, ptr %rows, i64 %id
  %row = load ptr, ptr %own
  %value = load i32, ptr %row
  ret void
}

; CHECK-LABEL: ; address_from_an_integer: {{.*}} reaches other memory
define void @address_from_an_integer(ptr %arguments) {
  %bits = load i64, ptr %arguments
  %address = inttoptr i64 %bits to ptr
  store i32 0, ptr %address
  ret void
}

; CHECK-LABEL: ; unlisted_field: {{.*}} reaches other memory
define void @unlisted_field(ptr %arguments) {
  %field = getelementptr i8, ptr %arguments, i64 16
  %out = load ptr, ptr %field
  store i32 0, ptr %out
  ret void
}

; HIDDEN: ; prints: {{.*}} stays in its fields
define void @prints(ptr %arguments) {
  %buffer = call ptr @__spoke_print_buffer()
  store i32 0, ptr %buffer
  ret void
}

; CHECK-LABEL: ; calls: {{.*}} stays in its fields
; CHECK-NEXT: at 0: reads true, writes true
; CHECK-NEXT: at 8: reads false, writes false
define void @calls(ptr %arguments) {
  %first = load ptr, ptr %arguments
  %field = getelementptr i8, ptr %arguments, i64 8
  %second = load ptr, ptr %field
  call void @touches_its_argument(ptr %first)
  call void @touches_nothing(ptr %second)
  ret void
}

; CHECK-LABEL: ; calls_blindly: {{.*}} reaches other memory
define void @calls_blindly(ptr %arguments) {
  call void @touches_anything()
  ret void
}

; The numbers are those of sycl::aspect: fp16, fp64 and atomic64.
; CHECK-LABEL: ; halves: {{.*}} aspects [6],
define void @halves(ptr %arguments) {
  %pair = load <2 x half>, ptr %arguments
  ret void
}

; CHECK-LABEL: ; doubles_in_a_callee: {{.*}} aspects [7],
define void @doubles_in_a_callee(ptr %arguments) {
  call void @computes_with_double()
  ret void
}

; CHECK-LABEL: ; wide_atomics: {{.*}} aspects [7, 8],
define void @wide_atomics(ptr %arguments) {
  %at = load ptr, ptr %arguments
  %count = atomicrmw add ptr %at, i64 1 monotonic
  store atomic double 1.0, ptr %at monotonic, align 8
  ret void
}

define internal void @touches_its_argument(ptr %at) memory(argmem: readwrite) {
  ret void
}
define internal void @touches_nothing(ptr %at) memory(none) {
  ret void
}
define internal void @touches_anything() {
  ret void
}
define internal void @computes_with_double() {
  %sum = fadd double 1.0, 2.0
  ret void
}

declare i64 @__spoke_global_id(i32)
declare ptr @__spoke_local_memory()
declare ptr @__spoke_print_buffer()
