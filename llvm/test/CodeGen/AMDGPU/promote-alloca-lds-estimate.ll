; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -passes=amdgpu-promote-alloca \
; RUN:   -disable-promote-alloca-to-vector %s | FileCheck %s

; Each alloca fits in LDS beside @large and 16 more bytes, unless @large is
; padded.

@before = addrspace(3) global [16 x i8] poison, align 16
@unused = addrspace(3) global [16 x i8] poison, align 16
@large = addrspace(3) global [16348 x i8] poison, align 16
@after = addrspace(3) global [16 x i8] poison, align 16
@less_aligned = addrspace(3) global [16 x i8] poison, align 8

@inner = addrspace(4) constant ptr addrspace(3) @after
@outer = addrspace(4) constant ptr addrspace(4) @inner
@no_lds = addrspace(4) constant ptr addrspace(4) @no_lds
@pair = addrspace(4) constant [2 x ptr addrspace(3)] [ptr addrspace(3) @before, ptr addrspace(3) @unused]

; The order of the module counts, and not that of the uses.
; CHECK-LABEL: @large_is_last(
; CHECK-NOT:   alloca
; CHECK:       ret void
define amdgpu_kernel void @large_is_last() #0 {
  %array = alloca [5 x i32], align 4, addrspace(5)
  store i32 0, ptr addrspace(5) %array
  store i8 0, ptr addrspace(3) @large
  store i8 0, ptr addrspace(3) @before
  ret void
}

; The last variable pads @large.
; CHECK-LABEL: @large_is_first(
; CHECK-NEXT:  alloca
define amdgpu_kernel void @large_is_first() #0 {
  %array = alloca [5 x i32], align 4, addrspace(5)
  store i32 0, ptr addrspace(5) %array
  store i8 0, ptr addrspace(3) @after
  store i8 0, ptr addrspace(3) @large
  ret void
}

; Alignment comes before the order of the module.
; CHECK-LABEL: @large_is_most_aligned(
; CHECK-NOT:   alloca
; CHECK:       ret void
define amdgpu_kernel void @large_is_most_aligned() #0 {
  %array = alloca [5 x i32], align 4, addrspace(5)
  store i32 0, ptr addrspace(5) %array
  store i8 0, ptr addrspace(3) @large
  store i8 0, ptr addrspace(3) @less_aligned
  ret void
}

; A variable counts through any number of initializers.
; CHECK-LABEL: @in_initializer(
; CHECK-NEXT:  alloca
define amdgpu_kernel void @in_initializer() #0 {
  %array = alloca [5 x i32], align 4, addrspace(5)
  store i32 0, ptr addrspace(5) %array
  store i8 0, ptr addrspace(3) @large
  store i8 0, ptr addrspace(4) @outer
  ret void
}

; An initializer without LDS adds nothing, even if it is cyclic.
; CHECK-LABEL: @not_in_initializer(
; CHECK-NOT:   alloca
; CHECK:       ret void
define amdgpu_kernel void @not_in_initializer() #0 {
  %array = alloca [5 x i32], align 4, addrspace(5)
  store i32 0, ptr addrspace(5) %array
  store i8 0, ptr addrspace(3) @large
  store i8 0, ptr addrspace(3) @before
  store i8 0, ptr addrspace(4) @no_lds
  ret void
}

; FIXME: Only one of the variables that share a constant is counted.
; CHECK-LABEL: @shared_initializer(
; CHECK-NOT:   alloca
; CHECK:       ret void
define amdgpu_kernel void @shared_initializer() #0 {
  %array = alloca [5 x i32], align 4, addrspace(5)
  store i32 0, ptr addrspace(5) %array
  store i8 0, ptr addrspace(3) @large
  store i8 0, ptr addrspace(4) @pair
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,1" }
