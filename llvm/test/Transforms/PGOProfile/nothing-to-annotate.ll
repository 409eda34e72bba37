;; Profile use does not open the profile for a module that defines no function.

; RUN: rm -rf %t && split-file %s %t && cd %t
; DEFINE: %{use} = opt -passes=pgo-instr-use -pgo-test-profile-file=missing -disable-output
; RUN: %{use} data.ll 2>&1 | count 0
; RUN: not %{use} code.ll 2>&1 | FileCheck %s -DMSG=%errc_ENOENT

;; A vtable gets the name that the profile has for it.
; RUN: not %{use} data.ll -enable-vtable-profile-use 2>&1 | FileCheck %s -DMSG=%errc_ENOENT

; CHECK: error: missing: [[MSG]]

;--- data.ll
@v = global ptr @f
declare void @f()

;--- code.ll
define void @f() {
  ret void
}
