;; A module with nothing to annotate does not open the profile, so one that is
;; missing goes unnoticed.

; RUN: rm -rf %t && split-file %s %t
; RUN: opt %t/empty.ll -passes='memprof-use<profile-filename=%t/missing>' -disable-output 2>&1 | count 0

;; With a function or a variable to annotate, the profile is read.
; RUN: not opt %t/function.ll -passes='memprof-use<profile-filename=%t/missing>' -disable-output 2>&1 | FileCheck %s -DMSG=%errc_ENOENT
; RUN: not opt %t/variable.ll -memprof-annotate-static-data-prefix -passes='memprof-use<profile-filename=%t/missing>' -disable-output 2>&1 | FileCheck %s -DMSG=%errc_ENOENT

; CHECK: error: {{.*}}missing: [[MSG]]

;--- empty.ll
source_filename = "empty.c"

;--- function.ll
define void @f() {
  call void @f()
  ret void
}

;--- variable.ll
@v = global i32 0
