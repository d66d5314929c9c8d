; RUN: spoke-opt -p host-widen %s | FileCheck %s
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: define void @uniform_branch(
; CHECK: [[ON:%.*]] = bitcast i8 [[ON_BITS:%.*]] to <8 x i1>
; CHECK-NOT: bitcast <8 x i1>
; CHECK: br i1
; CHECK: @llvm.masked.store{{.*}}, <8 x i1> [[ON]])
define void @uniform_branch(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %wanted = load i1, ptr %a
  br i1 %wanted, label %then, label %done
then:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

; Lanes that are off hold poison, which must not reach the mask. The block is skipped if no lane
; wants it, since its uniform load might then fault. After the join, all lanes are on again.
; CHECK-LABEL: define void @divergent_branch(
; CHECK: [[ON:%.*]] = bitcast i8 [[ON_BITS:%.*]] to <8 x i1>
; CHECK: [[X:%.*]] = freeze <8 x i32>
; CHECK: [[WANTS:%.*]] = icmp sgt <8 x i32> [[X]], zeroinitializer
; CHECK: [[WANTS_BITS:%.*]] = bitcast <8 x i1> [[WANTS]] to i8
; CHECK-NEXT: [[BITS:%.*]] = and i8 [[WANTS_BITS]], [[ON_BITS]]
; CHECK-NEXT: [[INSIDE:%.*]] = bitcast i8 [[BITS]] to <8 x i1>
; CHECK-NEXT: icmp eq i8 [[BITS]], 0
; CHECK-NEXT: br i1
; CHECK: load i32, ptr %0
; CHECK: @llvm.masked.store{{.*}}, <8 x i1> [[INSIDE]])
; CHECK: [[BLEND:%.*]] = select <8 x i1> [[INSIDE]], <8 x i32> {{%.*}}, <8 x i32> splat (i32 7)
; CHECK: [[Y:%.*]] = phi <8 x i32> {{.*}}[[BLEND]]
; CHECK: @llvm.masked.store{{.*}}(<8 x i32> [[Y]], {{.*}}, <8 x i1> [[ON]])
define void @divergent_branch(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %wanted = icmp sgt i32 %x, 0
  br i1 %wanted, label %then, label %done
then:
  %shared = load i32, ptr %a
  store i32 0, ptr %p
  br label %done
done:
  %y = phi i32 [ 7, %entry ], [ %shared, %then ]
  %q = getelementptr i32, ptr %p, i64 1000
  store i32 %y, ptr %q
  ret void
}

; CHECK-LABEL: define void @uniform_loop(
; CHECK: [[ON:%.*]] = bitcast i8 [[ON_BITS:%.*]] to <8 x i1>
; CHECK-NOT: phi <8 x
; CHECK: phi i64
; CHECK-NOT: phi <8 x
; CHECK: @llvm.masked.store{{.*}}, <8 x i1> [[ON]])
define void @uniform_loop(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  br label %loop
loop:
  %k = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, %k
  %p = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  %next = add i64 %k, 1000
  %again = icmp ult i64 %next, 9000
  br i1 %again, label %loop, label %done
done:
  ret void
}

; The counter is uniform within the loop. After it, each lane has that of its own last round.
; CHECK-LABEL: define void @divergent_loop(
; CHECK: [[ON:%.*]] = bitcast i8 [[ON_BITS:%.*]] to <8 x i1>
; CHECK: [[EARLIER:%.*]] = phi <8 x i32>
; CHECK-NEXT: phi i32
; CHECK-NEXT: [[BITS:%.*]] = phi i8 [ [[ON_BITS]], {{.*}} ], [ [[STILL:%[^,]*]],
; CHECK-NEXT: [[RUNNING:%.*]] = bitcast i8 [[BITS]] to <8 x i1>
; CHECK: [[STILL]] = and i8 [[BITS]],
; CHECK: [[LAST:%.*]] = select <8 x i1> [[RUNNING]], <8 x i32> {{%.*}}, <8 x i32> [[EARLIER]]
; CHECK: @llvm.masked.store{{.*}}(<8 x i32> [[LAST]], {{.*}}, <8 x i1> [[ON]])
define void @divergent_loop(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %bound = load i32, ptr %p
  br label %loop
loop:
  %k = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %k, 3
  %again = icmp ult i32 %next, %bound
  br i1 %again, label %loop, label %done
done:
  store i32 %next, ptr %p
  ret void
}

; Lanes that stride up to a bound leave almost together, so only such a round has the blend.
; CHECK-LABEL: define void @striding_loop(
; CHECK: [[EARLIER:%.*]] = phi <8 x i32> [ poison,
; CHECK: [[BITS:%.*]] = phi i8
; CHECK-NOT: select <8 x i1>
; CHECK: [[SAFE:%.*]] = call i64 @llvm.usub.sat.i64(i64 {{%.*}}, i64 7)
; CHECK: icmp ult i64 {{%.*}}, [[SAFE]]
; CHECK-NOT: select <8 x i1>
; CHECK: [[SAME:%.*]] = icmp eq i8 {{%.*}}, [[BITS]]
; CHECK-NEXT: br i1 [[SAME]], label %[[TAIL:[0-9]+]], label %[[LEAVING:[0-9]+]],
; CHECK: {{^}}[[LEAVING]]:
; CHECK-NEXT: [[BLENDED:%.*]] = select <8 x i1> {{.*}}, <8 x i32> [[EARLIER]]
; CHECK: {{^}}[[TAIL]]:
; CHECK-NEXT: phi <8 x i32> [ [[EARLIER]], {{.*}} ], [ [[BLENDED]], %[[LEAVING]] ]
define void @striding_loop(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %n = load i64, ptr %a
  br label %loop
loop:
  %k = phi i64 [ %i, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %p = getelementptr i32, ptr %a, i64 %k
  %x = load i32, ptr %p
  %more = add i32 %sum, %x
  %next = add i64 %k, 256
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  %q = getelementptr i32, ptr %a, i64 %i
  store i32 %more, ptr %q
  ret void
}

; CHECK-LABEL: define void @irreducible(
; CHECK: phi i8
; CHECK: @llvm.masked.store
define void @irreducible(ptr %a) #0 {
entry:
  %i = call i64 @__spoke_global_id(i32 0)
  %p = getelementptr i32, ptr %a, i64 %i
  %x = load i32, ptr %p
  %is_odd = trunc i32 %x to i1
  br i1 %is_odd, label %left, label %right
left:
  %l = phi i32 [ %x, %entry ], [ %half, %right ]
  %less = sub i32 %l, 1
  br label %right
right:
  %r = phi i32 [ %x, %entry ], [ %less, %left ]
  %half = lshr i32 %r, 1
  %again = icmp ugt i32 %half, 9
  br i1 %again, label %left, label %done
done:
  store i32 %half, ptr %p
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
attributes #0 = { "spoke-lanes"="8" }
