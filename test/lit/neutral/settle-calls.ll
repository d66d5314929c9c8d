; RUN: split-file %s %t
; DEFINE: %{settle} = spoke-opt -p settle-calls --check
; DEFINE: %{check} = FileCheck %s --implicit-check-not='; error in'
; RUN: %{settle} %t/table.ll | %{check} --check-prefix=TABLE
; RUN: %{settle} %t/columns.ll | %{check} --check-prefix=COLUMNS
; RUN: %{settle} %t/chosen.ll | %{check} --check-prefix=CHOSEN
; RUN: %{settle} %t/nested.ll | %{check} --check-prefix=NESTED
; RUN: %{settle} %t/unknown.ll | %{check} --check-prefix=UNKNOWN
; RUN: %{settle} %t/stored.ll | %{check} --check-prefix=STORED
; RUN: %{settle} %t/data.ll | FileCheck %s --check-prefix=DATA

;--- table.ll
; A gap, and a function of another type, lead to a trap.
; TABLE: @spoke.functions = private constant [5 x i32] [i32 1, i32 0, i32 2, i32 1, i32 3]
; TABLE-LABEL: define i32 @kernel(
; TABLE: [[AT:%.*]] = getelementptr i32, ptr @spoke.functions, i64 %{{.*}}
; TABLE-NEXT: [[NUMBER:%.*]] = load i32, ptr [[AT]]
; TABLE-NEXT: switch i32 [[NUMBER]], label %[[NEITHER:.*]] [
; TABLE-NEXT: i32 1, label %[[ADDS:.*]]
; TABLE-NEXT: i32 2, label %[[MULTIPLIES:.*]]
; TABLE-NEXT: ]
; TABLE: {{^}}[[NEITHER]]:
; TABLE-NEXT: call void @llvm.trap()
; TABLE: {{^}}[[ADDS]]:
; TABLE-NEXT: [[SUM:%.*]] = add i32 %x, 7
; TABLE: {{^}}[[MULTIPLIES]]:
; TABLE-NEXT: [[PRODUCT:%.*]] = mul i32 %x, 9
; TABLE: [[RESULT:%.*]] = phi i32 [ [[SUM]], %[[ADDS]] ], [ [[PRODUCT]], %[[MULTIPLIES]] ]
; TABLE-NEXT: ret i32 [[RESULT]]
@table = internal constant [5 x ptr] [ptr @adds, ptr null, ptr @multiplies, ptr @adds, ptr @other]
define i32 @kernel(i64 %index, i32 %x) {
  %at = getelementptr inbounds ptr, ptr @table, i64 %index
  %function = load ptr, ptr %at, align 8
  %result = call i32 %function(i32 %x)
  ret i32 %result
}
define internal i32 @adds(i32 %x) {
  %sum = add i32 %x, 7
  ret i32 %sum
}
define internal i32 @multiplies(i32 %x) {
  %product = mul i32 %x, 9
  ret i32 %product
}
declare float @other(float)

;--- columns.ll
; The other column stays, and the test for a gap asks the number.
; COLUMNS: @rows = {{.*}} { i64 5, ptr null }, %row { i64 6, ptr null }, %row { i64 7, ptr null }]
; COLUMNS: @spoke.functions = {{.*}} [i32 0, i32 1, i32 0, i32 0, i32 0, i32 2]
; COLUMNS-LABEL: define i64 @kernel(
; COLUMNS-NOT: load ptr
; COLUMNS-DAG: store i32 11, ptr %out
; COLUMNS-DAG: store i64 22, ptr %out
; COLUMNS-NOT: load ptr
; COLUMNS: %added = load i64, ptr %row
%row = type { i64, ptr }
@rows = internal constant [3 x %row] [%row { i64 5, ptr @first }, %row { i64 6, ptr null },
                                      %row { i64 7, ptr @second }]
define i64 @kernel(ptr %out, i64 %index) {
  %row = getelementptr inbounds %row, ptr @rows, i64 %index
  %at = getelementptr inbounds i8, ptr %row, i64 8
  %function = load ptr, ptr %at, align 8
  %is_gap = icmp eq ptr %function, null
  br i1 %is_gap, label %done, label %calls
calls:
  call void %function(ptr %out)
  br label %done
done:
  %added = load i64, ptr %row, align 8
  ret i64 %added
}
define internal void @first(ptr %out) {
  store i32 11, ptr %out
  ret void
}
define internal void @second(ptr %out) {
  store i64 22, ptr %out
  ret void
}

;--- chosen.ll
; The pointer depends on itself, through a comparison and through a choice.
; CHOSEN-LABEL: define void @kernel(
; CHOSEN: [[NUMBER:%.*]] = phi i32 [ [[FIRST:[12]]], %entry ], [ [[NEXT:%.*]], %{{.*}} ]
; CHOSEN-NOT: {{phi ptr|icmp eq ptr}}
; CHOSEN: i32 [[FIRST]], label %[[WAY:.*]]
; CHOSEN: {{^}}[[WAY]]:
; CHOSEN-NEXT: store volatile i32 11, ptr %out
; CHOSEN: [[IS_FIRST:%.*]] = icmp eq i32 [[NUMBER]], [[FIRST]]
; CHOSEN: [[NEXT]] = select i1 [[IS_FIRST]], i32 {{[12]}}, i32 [[NUMBER]]
define void @kernel(ptr %out) {
entry:
  br label %loop
loop:
  %function = phi ptr [ @first, %entry ], [ %next, %loop ]
  call void %function(ptr %out)
  %is_first = icmp eq ptr %function, @first
  %next = select i1 %is_first, ptr @second, ptr %function
  %again = load volatile i1, ptr %out
  br i1 %again, label %loop, label %done
done:
  ret void
}
define internal void @first(ptr %out) {
  store volatile i32 11, ptr %out
  ret void
}
define internal void @second(ptr %out) {
  store volatile i64 22, ptr %out
  ret void
}

;--- nested.ll
; The inner table shows only once the outer one's function is inlined.
; NESTED-LABEL: define void @kernel(
; NESTED-NOT: call void %
; NESTED-DAG: store i32 11, ptr %out
; NESTED-DAG: store i64 22, ptr %out
; NESTED-NOT: call void %
@outer = internal constant [2 x ptr] [ptr @picks, ptr @ignores]
@inner = internal constant [2 x ptr] [ptr @first, ptr @second]
define void @kernel(ptr %out, i64 %i, i64 %j) {
  %at = getelementptr inbounds ptr, ptr @outer, i64 %i
  %function = load ptr, ptr %at, align 8
  call void %function(ptr @inner, i64 %j, ptr %out)
  ret void
}
define internal void @picks(ptr %table, i64 %j, ptr %out) {
  %at = getelementptr inbounds ptr, ptr %table, i64 %j
  %function = load ptr, ptr %at, align 8
  call void %function(ptr %out)
  ret void
}
define internal void @ignores(ptr %table, i64 %j, ptr %out) {
  ret void
}
define internal void @first(ptr %out) {
  store i32 11, ptr %out
  ret void
}
define internal void @second(ptr %out) {
  store i64 22, ptr %out
  ret void
}

;--- unknown.ll
; UNKNOWN-NOT: spoke.functions
@mutable = internal global [2 x ptr] [ptr @known, ptr null]
@elsewhere = external constant [2 x ptr]
@packed = internal constant <{ i8, [2 x ptr] }> <{ i8 0, [2 x ptr] [ptr @known, ptr null] }>
define internal void @known() {
  ret void
}

; UNKNOWN: ; error in from_a_variable: a kernel cannot use 'mutable'
; UNKNOWN: ; error in from_a_variable: {{.*}} through a pointer that is not from a constant table
define void @from_a_variable(i64 %index) {
  %at = getelementptr inbounds ptr, ptr @mutable, i64 %index
  %function = load ptr, ptr %at, align 8
  call void %function()
  ret void
}

; UNKNOWN: ; error in from_another_file: a kernel cannot use 'elsewhere'
; UNKNOWN: ; error in from_another_file: {{.*}} through a pointer
define void @from_another_file(i64 %index) {
  %at = getelementptr inbounds ptr, ptr @elsewhere, i64 %index
  %function = load ptr, ptr %at, align 8
  call void %function()
  ret void
}

; UNKNOWN: ; error in misaligned: a kernel cannot use the address of the function 'known'
; UNKNOWN: ; error in misaligned: {{.*}} through a pointer
define void @misaligned(i64 %index) {
  %at = getelementptr inbounds <{ i8, [2 x ptr] }>, ptr @packed, i64 0, i32 1, i64 %index
  %function = load ptr, ptr %at, align 1
  call void %function()
  ret void
}

; UNKNOWN: ; error in partly_known: a kernel cannot use the address of the function 'known'
; UNKNOWN: ; error in partly_known: {{.*}} through a pointer
define void @partly_known(ptr %given, i1 %which) {
  %function = select i1 %which, ptr @known, ptr %given
  call void %function()
  ret void
}

;--- stored.ll
; An address that is also stored must not turn into null.
; STORED: @table = internal constant [2 x ptr] [ptr @first, ptr @second]
; STORED: ; error in kernel: a kernel cannot use the address of the function
@table = internal constant [2 x ptr] [ptr @first, ptr @second]
define void @kernel(ptr %out, i64 %index) {
  %at = getelementptr inbounds ptr, ptr @table, i64 %index
  %function = load ptr, ptr %at, align 8
  call void %function()
  store ptr %function, ptr %out
  ret void
}
define internal void @first() {
  ret void
}
define internal void @second() {
  ret void
}

;--- data.ll
; All variables have the number 0, so two addresses that may be theirs are compared as addresses.
; DATA-LABEL: define i1 @kernel(
; DATA: %same = icmp eq ptr %one, %other
@a = internal constant i8 1
@b = internal constant i8 2
@rows = internal constant [2 x [2 x ptr]] [[2 x ptr] [ptr @a, ptr @nothing],
                                           [2 x ptr] [ptr @b, ptr null]]
define i1 @kernel(i64 %i, i64 %j) {
  %at = getelementptr inbounds [2 x ptr], ptr @rows, i64 %i, i64 1
  %function = load ptr, ptr %at, align 8
  call void %function()
  %row = getelementptr inbounds [2 x ptr], ptr @rows, i64 %i
  %one = load ptr, ptr %row, align 8
  %other_row = getelementptr inbounds [2 x ptr], ptr @rows, i64 %j
  %other = load ptr, ptr %other_row, align 8
  %same = icmp eq ptr %one, %other
  ret i1 %same
}
define internal void @nothing() {
  ret void
}
