; A static function is imported and promoted in another module, although its
; file has had another name in training.

; REQUIRES: x86-registered-target
; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: llvm-profdata merge profile.proftext -o profdata
; RUN: opt caller.ll -passes=pgo-instr-use -pgo-test-profile-file=profdata -module-summary -o caller.bc
; RUN: opt callee.ll -passes=pgo-instr-use -pgo-test-profile-file=profdata -module-summary -module-hash -o callee.bc
; RUN: llvm-bcanalyzer -dump callee.bc | FileCheck %s --check-prefix=RECORD
; RUN: llvm-lto2 run caller.bc callee.bc -o out -pass-remarks=pgo-icall-prom \
; RUN:   -r caller.bc,caller,px -r callee.bc,table,px 2>&1 | FileCheck %s

; RECORD: <PROFILE_GUID
; CHECK: Promote indirect call to target.llvm.{{[0-9]+}} with count 1000 out of 1000

;--- caller.ll
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @caller(ptr %callee) {
  call void %callee()
  ret void
}

;--- callee.ll
source_filename = "new.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@table = global ptr @target

define internal void @target() {
  ret void
}

;--- profile.proftext
:ir
old.c;target
742261418966908927
1
1000

caller
170957022131388415
1
1000
1
0
1
1
old.c;target:1000
