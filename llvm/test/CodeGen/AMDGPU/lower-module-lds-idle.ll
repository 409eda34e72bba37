; RUN: opt -mtriple=amdgcn-amd-amdhsa -debug-pass-manager -disable-output %s 2>&1 \
; RUN:   -passes='function(require<domtree>),amdgpu-lower-exec-sync,amdgpu-lower-module-lds' \
; RUN:   | FileCheck %s

; A module without LDS is left alone, and keeps its analyses.

; CHECK:     Running pass: AMDGPULowerExecSyncPass
; CHECK-NOT: Invalidating
; CHECK:     Running pass: AMDGPULowerModuleLDSPass
; CHECK-NOT: Invalidating

@global = addrspace(1) global i32 0

define void @callee() {
  store i32 1, ptr addrspace(1) @global
  ret void
}

define amdgpu_kernel void @kernel() {
  call void @callee()
  ret void
}
