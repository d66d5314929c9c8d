; RUN: spoke-opt --lower cuda --kind=range %s | FileCheck %s
; The size of a work-group is the user's to choose.
; RUN: spoke-opt --lower cuda --kind=nd_range %s | not grep 'maxntid 256'
; RUN: sed 's/; STORE/store i32 0, ptr %%data/' %s | spoke-opt --lower cuda --kind=range | not grep maxntid

; CHECK: .maxntid 256
; CHECK: .minnctapersm 4
define void @kernel(ptr %arguments) {
entry:
  %data = load ptr, ptr %arguments
  %id = call i64 @__spoke_global_id(i32 0)
  br label %loop
loop:
  %round = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %at = getelementptr float, ptr %data, i64 %round
  %term = load float, ptr %at
  %more = fadd float %sum, %term
  ; STORE
  %next = add i64 %round, 1
  %again = icmp ult i64 %next, %id
  br i1 %again, label %loop, label %end
end:
  store float %more, ptr %data
  ret void
}
declare i64 @__spoke_global_id(i32) memory(none)
