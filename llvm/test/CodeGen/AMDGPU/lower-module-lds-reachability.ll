; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-lower-module-lds \
; RUN:   -amdgpu-lower-module-lds-strategy=table %s | FileCheck %s --implicit-check-not='= type'

; Each kernel allocates the variables that it can reach through calls, cycles
; and function pointers, and no others.

; CHECK: %llvm.amdgcn.kernel.enters_cycle.lds.t = type { i8 }
; CHECK: %llvm.amdgcn.kernel.calls_unknown.lds.t = type { i16 }
; CHECK: %llvm.amdgcn.kernel.calls_both.lds.t = type { i16, i8 }
; CHECK: %llvm.amdgcn.kernel.calls_kernel.lds.t = type { i16 }

@in_cycle = internal addrspace(3) global i8 poison
@below_escaped = internal addrspace(3) global i16 poison
@table = addrspace(1) global ptr @escaped

define void @ping() {
  store i8 0, ptr addrspace(3) @in_cycle
  call void @pong()
  ret void
}

define void @pong() {
  call void @ping()
  ret void
}

define void @leaf() {
  store i16 0, ptr addrspace(3) @below_escaped
  ret void
}

define void @escaped() {
  call void @leaf()
  ret void
}

define void @dispatch(ptr %f) {
  call void %f()
  ret void
}

define void @empty() {
  ret void
}

define amdgpu_kernel void @enters_cycle() {
  call void @pong()
  ret void
}

define amdgpu_kernel void @calls_unknown(ptr %f) {
  call void @dispatch(ptr %f)
  ret void
}

define amdgpu_kernel void @calls_both(ptr %f) {
  call void @ping()
  call void %f()
  ret void
}

define amdgpu_kernel void @calls_neither() {
  call void @empty()
  ret void
}

; Of what another kernel reaches, only the unknown call counts.
define amdgpu_kernel void @calls_kernel(ptr %f) {
  call void @calls_both(ptr %f)
  ret void
}
