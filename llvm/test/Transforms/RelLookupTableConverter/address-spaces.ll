; REQUIRES: amdgpu-registered-target
; RUN: opt < %s -passes=rel-lookup-table-converter -relocation-model=pic -S | FileCheck %s

;; llvm.load.relative works only in address space 0.

target triple = "amdgcn-amd-amdhsa"

@a = private constant [2 x i8] c"a\00"
@b = private addrspace(4) constant [2 x i8] c"b\00"
@table.as4 = private addrspace(4) constant [2 x ptr] [ptr @a, ptr @a]
@elements.as4 = private constant [2 x ptr addrspace(4)] [ptr addrspace(4) @b, ptr addrspace(4) @b]

define ptr @table(i64 %i) {
; CHECK-LABEL: @table(
; CHECK-NEXT:    %slot = getelementptr ptr, ptr addrspace(4) @table.as4, i64 %i
; CHECK-NEXT:    %string = load ptr, ptr addrspace(4) %slot
  %slot = getelementptr ptr, ptr addrspace(4) @table.as4, i64 %i
  %string = load ptr, ptr addrspace(4) %slot
  ret ptr %string
}

define ptr addrspace(4) @elements(i64 %i) {
; CHECK-LABEL: @elements(
; CHECK-NEXT:    %slot = getelementptr ptr addrspace(4), ptr @elements.as4, i64 %i
; CHECK-NEXT:    %string = load ptr addrspace(4), ptr %slot
  %slot = getelementptr ptr addrspace(4), ptr @elements.as4, i64 %i
  %string = load ptr addrspace(4), ptr %slot
  ret ptr addrspace(4) %string
}
