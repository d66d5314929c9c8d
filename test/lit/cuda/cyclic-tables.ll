; RUN: spoke-opt -p cuda-cyclic-tables %s | FileCheck %s
; RUN: sed 's/{ i32 1, ptr @second }/{ i32 1, ptr null }/; /^@ring/s/ptr @ring/ptr @plain/' %s \
; RUN:   | spoke-opt -p cuda-cyclic-tables | FileCheck %s --check-prefix=ACYCLIC
; RUN: spoke-opt --lower cuda %s | FileCheck %s --check-prefix=PTX

; One table of each cycle is filled in. Those that only point at them stay as they are.
; CHECK: @plain = internal constant ptr null
; CHECK: @head = internal constant ptr @first
; CHECK: @first = internal global { i32, ptr } zeroinitializer
; CHECK: @second = internal constant { i32, ptr } { i32 2, ptr @first }
; CHECK: @ring = internal global ptr null
@plain = internal constant ptr null
@head = internal constant ptr @first
@first = internal constant { i32, ptr } { i32 1, ptr @second }
@second = internal constant { i32, ptr } { i32 2, ptr @first }
@ring = internal constant ptr @ring

; CHECK: load atomic i32, ptr @tables.ready syncscope("device") acquire
; CHECK: memcpy{{.*}} @first, {{.*}} @tables.contents, i64 16
; CHECK: memcpy{{.*}} @ring, {{.*}}, i64 8
; CHECK: store atomic i32 1, ptr @tables.ready syncscope("device") release
; CHECK: store ptr @head

; ACYCLIC-NOT: internal global
; ACYCLIC: store ptr @head

; PTX: .entry kernel(
define void @kernel(ptr %arguments) {
  %to = load ptr, ptr %arguments
  store ptr @head, ptr %to
  store volatile ptr @ring, ptr %to
  store volatile ptr @head, ptr %to
  ret void
}
