; RUN: spoke-opt -p host-widen %s | FileCheck %s
; Lanes that skip `then` keep %x, although others enter it.
; CHECK: [[LOADED:%.*]] = {{.*}}<8 x i32> @llvm.masked.load
; CHECK-NOT: phi {{.*}}undef
; CHECK: [[X:%.*]] = freeze <8 x i32> [[LOADED]]
; CHECK: select {{.*}} [[X]]
define void @value_is_unset_on_one_way(ptr %a) "spoke-lanes"="8" {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %q = getelementptr i32, ptr %p, i64 1000
  %x = load i32, ptr %q
  %test = load i32, ptr %p
  %enters = icmp sgt i32 %test, 0
  br i1 %enters, label %then, label %join
then:
  store i32 0, ptr %p
  br label %join
join:
  %v = phi i32 [ %x, %entry ], [ undef, %then ]
  %y = select i1 %enters, i32 7, i32 %v
  store i32 %y, ptr %q
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
