; The kernel has a local accessor at 16: its offset, and its strides at 24 and 28.
; DEFINE: %{enter} = spoke-opt -p cuda-entry-points --local-accessors=16
; RUN: %{enter} %s | FileCheck %s
; RUN: spoke-opt -p cuda-entry-points %s | FileCheck %s --check-prefix=NONE --implicit-check-not=-16
; RUN: sed 's/%%row, 16$/%%row, 7/' %s | %{enter} | FileCheck %s --check-prefix=ALIGNED
; RUN: sed 's/%%row, 16$/%%row, 1025/' %s | %{enter} | FileCheck %s --check-prefix=ALIGNED
; RUN: sed 's/%%row, 16$/%%row, %%other/' %s | %{enter} | FileCheck %s --check-prefix=ALIGNED
; RUN: sed 's/= load float,/= store float 0.0,/; s/%%value =//' %s | %{enter} \
; RUN:   | FileCheck %s --check-prefix=ALIGNED
; RUN: sed 's/%%wide, %%row$/%%wide, 31/' %s | %{enter} | FileCheck %s --check-prefix=UNROLLED

; A row that is read further than its column is long has at least that length.
; RUN: sed 's/^  %%value = .*/&\n %%far = getelementptr float, ptr %%at, i64 31\n load float, ptr %%far/' \
; RUN:   %s | %{enter} | FileCheck %s --check-prefix=UNROLLED

; A load of both strides at once cannot be replaced by one of them.
; RUN: sed 's/^  ; HERE/load i64, ptr %%row_field/' %s | %{enter} \
; RUN:   | FileCheck %s --check-prefix=ALIGNED

; NONE: define ptx_kernel void @kernel(
; NONE-NOT: variants
; ALIGNED: ; variants: narrow rows@24 usual{{$}}
; UNROLLED: ; variants: narrow rows@24 usual square@24=128{{$}}

; Every launch has an aligned offset, and nothing is assumed of a stride or of another field.
; CHECK-LABEL: define internal void @kernel_item(
; CHECK: [[OFFSET:%.*]] = and i64 %offset, -16
; CHECK-NOT: and
; CHECK: zext i32 %stride to i64
; CHECK: getelementptr i8, {{.*}}@kernel_local{{.*}}, i64 [[OFFSET]]
; CHECK-LABEL: define ptx_kernel void @kernel(

; CHECK: [[STRIDE:%.*]] = and i32 %stride, -16
; CHECK-NEXT: zext i32 [[STRIDE]] to i64
; CHECK-LABEL: define ptx_kernel void @kernel_usual(

; CHECK: and i32 64, -16
; CHECK-LABEL: define ptx_kernel void @kernel_square(
; CHECK: ; variants: narrow rows@24 usual square@24=64{{$}}
define void @kernel(ptr %arguments) {
entry:
  %offset_field = getelementptr i8, ptr %arguments, i64 16
  %offset = load i64, ptr %offset_field
  %other = load i64, ptr %arguments
  %row_field = getelementptr i8, ptr %arguments, i64 24
  %stride = load i32, ptr %row_field
  %wide = zext i32 %stride to i64
  ; HERE
  %local = call ptr @__spoke_local_memory()
  %tile = getelementptr i8, ptr %local, i64 %offset
  br label %walk
walk:
  %row = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i64 %row, 16
  br i1 %more, label %body, label %done
body:
  %down = mul i64 %wide, %row
  %at = getelementptr i8, ptr %tile, i64 %down
  %value = load float, ptr %at
  %next = add i64 %row, 1
  br label %walk
done:
  ret void
}

declare ptr @__spoke_local_memory()
