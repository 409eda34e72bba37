;; Lowering starts from the uses of printf. Only the uses that call it are
;; lowered, and a module with no such use is left as it is.

; RUN: rm -rf %t && split-file %s %t
; DEFINE: %{lower} = opt -mtriple=amdgcn-amd-amdhsa -passes=amdgpu-printf-runtime-binding -S
; RUN: cat %t/uses.ll %t/call.ll | %{lower} | FileCheck %s

; RUN: opt -mtriple=amdgcn-amd-amdhsa -S %t/uses.ll -o %t/uses.before
; RUN: %{lower} %t/uses.ll | diff %t/uses.before -
; RUN: opt -mtriple=amdgcn-amd-amdhsa -S %t/none.ll -o %t/none.before
; RUN: %{lower} %t/none.ll | diff %t/none.before -

;--- uses.ll
@format = private addrspace(4) constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr addrspace(4), ...)
declare i32 @log(ptr addrspace(4), ...)

; CHECK-LABEL: define void @as_argument(
; CHECK-NEXT:    call i32 (ptr addrspace(4), ...) @log(ptr addrspace(4) @format, ptr @printf)
; CHECK-NEXT:    ret void
define void @as_argument() {
  %r = call i32 (ptr addrspace(4), ...) @log(ptr addrspace(4) @format, ptr @printf)
  ret void
}

; CHECK-LABEL: define void @indirect(
; CHECK-NEXT:    %callee = select i1 %c, ptr @printf, ptr @log
; CHECK-NEXT:    call i32 (ptr addrspace(4), ...) %callee(ptr addrspace(4) @format, i32 1)
; CHECK-NEXT:    ret void
define void @indirect(i1 %c) {
  %callee = select i1 %c, ptr @printf, ptr @log
  %r = call i32 (ptr addrspace(4), ...) %callee(ptr addrspace(4) @format, i32 1)
  ret void
}

;--- call.ll
; CHECK-LABEL: define void @direct(
; CHECK:         call ptr addrspace(1) @__printf_alloc(i32 8)
; CHECK-NOT:     @printf
; CHECK:       !llvm.printf.fmts = !{!{{[0-9]+}}}
define void @direct() {
  %r = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 1)
  ret void
}

;--- none.ll
declare void @other()

define amdgpu_kernel void @kernel() {
  call void @other()
  ret void
}
