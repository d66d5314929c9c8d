; RUN: spoke-opt -p cuda-shared-bytes %s | FileCheck %s

target datalayout = "e-i64:64"

; CHECK: @odd = internal addrspace(3) global [8 x i8] undef, align 8
@odd = internal addrspace(3) global i48 undef

; The alignment that the type gave must not go with it.
; CHECK: @real = internal addrspace(3) global [8 x i8] undef, align 8
@real = internal addrspace(3) global double undef

; CHECK: @over_aligned = internal addrspace(3) global [4 x i8] undef, align 256
@over_aligned = internal addrspace(3) global i32 undef, align 256

; CHECK: @dynamic = external addrspace(3) global [0 x i32]{{$}}
@dynamic = external addrspace(3) global [0 x i32]

; CHECK: @table = internal constant i48 7{{$}}
@table = internal constant i48 7
