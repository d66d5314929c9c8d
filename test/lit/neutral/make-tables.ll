; DEFINE: %{make} = spoke-opt -p make-tables
; RUN: %{make} %s | FileCheck %s --implicit-check-not=store --implicit-check-not=alloca

; A byte gets two values, a value or a length is not known, or the address gets away.
; RUN: sed 's/ptr %%last/ptr %%array/' %s | %{make} | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/mul i16 %%k, %%k/mul i16 %%k, %%index/' %s | %{make} | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/ult i16 %%k, 3/ult i16 %%k, %%index/' %s | %{make} | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/^  ; HERE/store ptr %%last, ptr %%out/' %s | %{make} | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/^  ; HERE/call void @use(ptr %%last)/' %s | %{make} | FileCheck %s --check-prefix=KEPT
; KEPT: alloca [4 x i16]
; KEPT: store i16 %square

; The round that only leaves the loop writes nothing, but its count is used afterwards.
; CHECK: @table = private constant [8 x i8] c"\00\00\01\00\04\00\02\01", align 2
; CHECK: getelementptr i16, ptr @table, i16 %index
define i16 @squares(ptr %out, i16 %index) {
entry:
  %array = alloca [4 x i16], align 2
  br label %test
test:
  %k = phi i16 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i16 %k, 3
  br i1 %more, label %body, label %done
body:
  %square = mul i16 %k, %k
  %element = getelementptr i16, ptr %array, i16 %k
  store i16 %square, ptr %element
  %next = add i16 %k, 1
  br label %test
done:
  %last = getelementptr i16, ptr %array, i16 %k
  store i16 258, ptr %last
  ; HERE
  %chosen = getelementptr i16, ptr %array, i16 %index
  %value = load i16, ptr %chosen
  ret i16 %value
}

declare void @use(ptr)
