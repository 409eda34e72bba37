;; Which constants a format or a string can be.

; RUN: opt -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-printf-runtime-binding -S %s | FileCheck %s

@string = private addrspace(4) constant [3 x i8] c"%s\00"
@a = private addrspace(4) constant [2 x i8] c"a\00"
@b = private addrspace(4) constant [2 x i8] c"b\00"
@c = private addrspace(4) constant [2 x i8] c"c\00"
@table = private addrspace(4) constant [2 x ptr addrspace(4)] [ptr addrspace(4) @a, ptr addrspace(4) @b]
@rows = private addrspace(4) constant [2 x [2 x i8]] [[2 x i8] c"d\00", [2 x i8] c"e\00"]

declare i32 @printf(ptr addrspace(4), ...)

; CHECK-LABEL: define void @one_element(
; CHECK-NOT:     format.this
; CHECK:         ret void
define void @one_element() {
  %local = alloca [2 x ptr addrspace(4)], addrspace(5)
  call void @llvm.memcpy(ptr addrspace(5) %local, ptr addrspace(4) @table, i64 16, i1 false)
  %slot = getelementptr i8, ptr addrspace(5) %local, i32 8
  %format = load ptr addrspace(4), ptr addrspace(5) %slot
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %format)
  ret void
}

define internal ptr addrspace(4) @get() {
  ret ptr addrspace(4) @c
}

define void @returned_or_row(i64 %i) {
  %returned = call ptr addrspace(4) @get()
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %returned)
  %row = getelementptr [2 x i8], ptr addrspace(4) @rows, i64 %i
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %row)
  ret void
}

;; These two strings must be read at run time.

; CHECK-LABEL: define void @overwritten_in_pieces(
; CHECK:       strlen.while:
define void @overwritten_in_pieces(i32 %i, i8 %byte) {
  %local = alloca ptr addrspace(4), addrspace(5)
  store ptr addrspace(4) @a, ptr addrspace(5) %local
  %piece = getelementptr i8, ptr addrspace(5) %local, i32 %i
  store i8 %byte, ptr addrspace(5) %piece
  %s = load ptr addrspace(4), ptr addrspace(5) %local
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @string, ptr addrspace(4) %s)
  ret void
}

; CHECK-LABEL: define internal void @copy(
; CHECK:       strlen.while:
define internal void @copy(ptr byval([2 x i8]) %s) {
  store i8 0, ptr %s
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @string, ptr %s)
  ret void
}

define void @pass_copy() {
  call void @copy(ptr byval([2 x i8]) addrspacecast (ptr addrspace(4) @a to ptr))
  ret void
}

; CHECK:      !{!"1:0:b"}
; CHECK-NEXT: !{!"2:0:c"}
; CHECK-NEXT: !{!"3:0:d"}
; CHECK-NEXT: !{!"4:0:e"}
