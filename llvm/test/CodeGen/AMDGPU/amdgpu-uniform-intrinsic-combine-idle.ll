; RUN: opt -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1010 -passes=amdgpu-uniform-intrinsic-combine \
; RUN:   -debug-pass-manager -disable-output %s 2>&1 | FileCheck %s

; Uniformity is computed only for a function that has something to combine.

; CHECK:     Running pass: AMDGPUUniformIntrinsicCombinePass on idle
; CHECK-NOT: UniformityInfoAnalysis
; CHECK:     Running pass: AMDGPUUniformIntrinsicCombinePass on busy
; CHECK:     Running analysis: UniformityInfoAnalysis on busy

define i32 @idle(i32 %x) {
  %r = call i32 @llvm.amdgcn.readfirstlane(i32 %x)
  ret i32 %r
}

define i32 @busy(i32 %x) {
  %r = call i32 @llvm.amdgcn.readlane(i32 %x, i32 0)
  ret i32 %r
}
