; RUN: spoke-opt -p lower-hierarchical -p globaldce %s > %t
; RUN: FileCheck %s < %t
; RUN: not grep -E 'call.*__spoke_(work_.*_scope|.*_variable)' %t

target datalayout = "e-i64:64"

; CHECK-LABEL: define void @first_item_stores(
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK-NEXT: call i64 @__spoke_local_id(i32 0)
; CHECK: call i64 @__spoke_local_id(i32 1)
; CHECK: call i64 @__spoke_local_id(i32 2)
; CHECK: [[IS_FIRST:%.*]] = icmp eq i64 %{{.*}}, 0
; CHECK-NEXT: br i1 [[IS_FIRST]], label %[[ONCE:.*]], label %[[AFTER:.*]]
; CHECK: {{^}}[[ONCE]]:
; CHECK-NEXT: store i32 1, ptr %out
; CHECK: {{^}}[[AFTER]]:
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK-NEXT: ret void
define void @first_item_stores(ptr %out) {
  call void @__spoke_work_group_scope()
  store i32 1, ptr %out
  ret void
}

; Work-item scope ends at its mark, in whatever block that is.
; CHECK-LABEL: define void @every_item_stores(
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK-NEXT: br i1 %wanted
; CHECK: store:
; CHECK-NEXT: store i32 1, ptr %out
; CHECK: end:
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK: icmp eq
; CHECK: call void @llvm.memset
define void @every_item_stores(ptr %out, i1 %wanted) {
  call void @__spoke_work_group_scope()
  call void @__spoke_work_item_scope()
  br i1 %wanted, label %store, label %end
store:
  store i32 1, ptr %out
  br label %end
end:
  call void @__spoke_work_item_scope_end()
  call void @llvm.memset.p0.i64(ptr %out, i8 0, i64 64, i1 false)
  ret void
}

; CHECK-LABEL: define i64 @result_is_handed_round(
; CHECK-NEXT: [[SLOT:%.*]] = call ptr @__spoke_static_local(i64 8, i64 8)
; CHECK: icmp eq
; CHECK: %ticket = atomicrmw add ptr %counter
; CHECK-NEXT: store i64 %ticket, ptr [[SLOT]]
; CHECK: call void @__spoke_work_group_barrier()
; CHECK-NEXT: [[SHARED:%.*]] = load i64, ptr [[SLOT]]
; CHECK-NEXT: ret i64 [[SHARED]]
define i64 @result_is_handed_round(ptr %counter) {
  call void @__spoke_work_group_scope()
  %ticket = atomicrmw add ptr %counter, i64 1 monotonic
  ret i64 %ticket
}

; Only loads of what another group may change are made once.
; CHECK-LABEL: define i32 @loads(
; CHECK-COUNT-2: @__spoke_static_local(i64 4, i64 4)
; CHECK-NEXT: %plain = load i32
; CHECK: icmp eq
; CHECK: %atomic = load atomic i32
; CHECK-NEXT: store i32 %atomic
; CHECK: icmp eq
; CHECK: %volatile = load volatile i32
; CHECK-NEXT: store i32 %volatile
define i32 @loads(ptr %a, ptr %b, ptr %c) {
  call void @__spoke_work_group_scope()
  %plain = load i32, ptr %a
  %atomic = load atomic i32, ptr %b monotonic, align 4
  %volatile = load volatile i32, ptr %c
  %two = add i32 %plain, %atomic
  %three = add i32 %two, %volatile
  ret i32 %three
}

; Each work-item computes its own copy of what work-items only read.
; CHECK-LABEL: define void @items_only_read(
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK-NEXT: store i32 7, ptr %out
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK-NEXT: ret void
define void @items_only_read(ptr %out) {
  %variable = alloca i32
  call void @__spoke_work_group_scope()
  store i32 7, ptr %variable
  call void @copy_in_each_item(ptr %out, ptr %variable)
  ret void
}

; CHECK-LABEL: define void @items_only_read_an_array(
; CHECK-NEXT: %array = alloca [4 x i32]
; CHECK-NEXT: call void @llvm.memcpy{{.*}}%array
; CHECK-NOT: icmp
; CHECK: ret void
define void @items_only_read_an_array(ptr %out, i64 %index) {
  %array = alloca [4 x i32]
  call void @__spoke_work_group_scope()
  call void @llvm.memcpy.p0.p0.i64(ptr %array, ptr %out, i64 16, i1 false)
  %element = getelementptr i32, ptr %array, i64 %index
  call void @copy_in_each_item(ptr %out, ptr %element)
  ret void
}

; CHECK-LABEL: define i32 @items_write(
; CHECK-NEXT: [[TOTAL:%.*]] = call ptr @__spoke_static_local(i64 4, i64 256)
; CHECK-NOT: lifetime
; CHECK: icmp eq
; CHECK: store i32 0, ptr [[TOTAL]]
; CHECK: store i32 %{{.*}}, ptr [[TOTAL]]
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK-NEXT: load i32, ptr [[TOTAL]]
define i32 @items_write(ptr %in) {
  %total = alloca i32, align 256
  call void @__spoke_work_group_scope()
  call void @llvm.lifetime.start.p0(ptr %total)
  store i32 0, ptr %total
  call void @copy_in_each_item(ptr %total, ptr %in)
  %result = load i32, ptr %total
  ret i32 %result
}

; CHECK-LABEL: define ptr @item_sets_a_pointer(
; CHECK-NEXT: [[FOUND:%.*]] = call ptr @__spoke_static_local(i64 8, i64 8)
; CHECK: store ptr %first, ptr [[FOUND]]
; CHECK: store ptr %own, ptr [[FOUND]]
; CHECK: call void @__spoke_work_group_barrier()
; CHECK-NEXT: %result = load ptr, ptr [[FOUND]]
define ptr @item_sets_a_pointer(ptr %first, ptr %own, i1 %has_found) {
  %found = alloca ptr
  call void @__spoke_work_group_scope()
  store ptr %first, ptr %found
  call void @__spoke_work_item_scope()
  br i1 %has_found, label %set, label %end
set:
  store ptr %own, ptr %found
  br label %end
end:
  call void @__spoke_work_item_scope_end()
  %result = load ptr, ptr %found
  ret ptr %result
}

; The store through the table is made once, so what it may reach is shared. The table is not.
; CHECK-LABEL: define i32 @helper_stores_through_a_table(
; CHECK-COUNT-2: call ptr @__spoke_static_local(i64 4, i64 4)
; CHECK-NEXT: alloca [2 x ptr]
; CHECK: [[CHOSEN:%chosen.*]] = load ptr
; CHECK: icmp eq
; CHECK: store i32 10, ptr [[CHOSEN]]
define i32 @helper_stores_through_a_table(i64 %which) {
  call void @__spoke_work_group_scope()
  %sum = call i32 @pick(i64 %which)
  ret i32 %sum
}

define internal i32 @pick(i64 %which) {
  %a = alloca i32
  %b = alloca i32
  %both = alloca [2 x ptr]
  store i32 1, ptr %a
  store i32 3, ptr %b
  store ptr %a, ptr %both
  %second = getelementptr ptr, ptr %both, i64 1
  store ptr %b, ptr %second
  %entry = getelementptr ptr, ptr %both, i64 %which
  %chosen = load ptr, ptr %entry
  store i32 10, ptr %chosen
  %x = load i32, ptr %a
  %y = load i32, ptr %b
  %sum = add i32 %x, %y
  ret i32 %sum
}

; CHECK-LABEL: define void @store_may_go_elsewhere(
; CHECK-NEXT: call ptr @__spoke_static_local(i64 4, i64 4)
; CHECK: icmp eq
; CHECK: store i32 1, ptr %either
define void @store_may_go_elsewhere(ptr %out, i1 %which) {
  %variable = alloca i32
  call void @__spoke_work_group_scope()
  %either = select i1 %which, ptr %variable, ptr %out
  store i32 1, ptr %either
  ret void
}

; CHECK-LABEL: define void @used_atomically(
; CHECK-NEXT: call ptr @__spoke_static_local(i64 4, i64 4)
define void @used_atomically() {
  %variable = alloca i32
  call void @__spoke_work_group_scope()
  %seen = load atomic i32, ptr %variable acquire, align 4
  ret void
}

; A closure holds the variable's address only until the closure is in registers.
; CHECK-LABEL: define void @captured_by_reference(
; CHECK-NEXT: call void @__spoke_work_group_barrier()
; CHECK-NEXT: store i32 7, ptr %out
define void @captured_by_reference(ptr %out) {
  %variable = alloca i32
  %closure = alloca ptr
  call void @__spoke_work_group_scope()
  store i32 7, ptr %variable
  store ptr %variable, ptr %closure
  call void @__spoke_work_item_scope()
  %captured = load ptr, ptr %closure
  %value = load i32, ptr %captured
  store i32 %value, ptr %out
  call void @__spoke_work_item_scope_end()
  ret void
}

; CHECK-LABEL: define void @private_memory(
; CHECK-NEXT: %own = alloca i32
; CHECK-NOT: @__spoke_static_local
; CHECK: ret void
define void @private_memory(ptr %data) {
  %own = alloca i32
  call void @__spoke_work_group_scope()
  call void @__spoke_private_variable(ptr %own, i64 4)
  %copy = call ptr @__spoke_private_copy(ptr %own)
  call void @copy_in_each_item(ptr %copy, ptr %data)
  call void @copy_in_each_item(ptr %data, ptr %copy)
  ret void
}

; Items write the second member, so the variable is shared. The first lives on in the twin.
; CHECK-LABEL: define void @private_memory_in_a_shared_variable(
; CHECK: [[TWIN:%.*]] = alloca { i32, i32 }
; CHECK: [[SHARED:%.*]] = call ptr @__spoke_static_local(i64 8
; CHECK: getelementptr i8, ptr [[TWIN]]
; CHECK-NOT: barrier
; CHECK: call void @llvm.memmove{{.*}} [[SHARED]], i64 4
define void @private_memory_in_a_shared_variable(ptr %data) {
  %both = alloca { i32, i32 }
  call void @__spoke_work_group_scope()
  call void @__spoke_private_variable(ptr %both, i64 4)
  %copy = call ptr @__spoke_private_copy(ptr %both)
  call void @copy_in_each_item(ptr %copy, ptr %data)
  %second = getelementptr i8, ptr %both, i64 4
  call void @copy_in_each_item(ptr %second, ptr %copy)
  call void @copy_in_each_item(ptr %copy, ptr %second)
  ret void
}

; CHECK-LABEL: define void @call_through_a_known_pointer(
; CHECK: br i1
; CHECK: store i32 9, ptr %data
define void @call_through_a_known_pointer(ptr %data) {
  %function = alloca ptr
  call void @__spoke_work_group_scope()
  store ptr @store_nine, ptr %function
  %callee = load ptr, ptr %function
  call void %callee(ptr %data)
  ret void
}
define internal void @store_nine(ptr %to) {
  store i32 9, ptr %to
  ret void
}

; CHECK-LABEL: define void @variable_of_an_item(
; CHECK-NEXT: alloca i32
; CHECK-NOT: @__spoke_static_local
; CHECK: ret void
define void @variable_of_an_item() {
  call void @__spoke_work_group_scope()
  call void @each_item_has_its_own()
  ret void
}

define internal void @each_item_has_its_own() {
  %own = alloca i32
  call void @__spoke_work_item_scope()
  store volatile i32 1, ptr %own
  call void @__spoke_work_item_scope_end()
  ret void
}

; These two are left for the checks to report.
; CHECK-LABEL: define void @refused_later(
; CHECK: %array = alloca i32, i64 %length
; CHECK: call void @endless()
define void @refused_later(ptr %in, i64 %length) {
  call void @__spoke_work_group_scope()
  %array = alloca i32, i64 %length
  call void @copy_in_each_item(ptr %array, ptr %in)
  call void @endless()
  ret void
}

define internal void @endless() {
  call void @endless()
  ret void
}

; CHECK-LABEL: define void @not_hierarchical(
; CHECK-NEXT: store i32 1, ptr %out
; CHECK-NEXT: ret void
define void @not_hierarchical(ptr %out) {
  store i32 1, ptr %out
  ret void
}

define internal void @copy_in_each_item(ptr %to, ptr %from) {
  call void @__spoke_work_item_scope()
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  call void @__spoke_work_item_scope_end()
  ret void
}

declare void @__spoke_work_group_scope() convergent
declare void @__spoke_work_item_scope() convergent
declare void @__spoke_work_item_scope_end() convergent
declare void @__spoke_private_variable(ptr, i64)
declare ptr @__spoke_private_copy(ptr) memory(none)
