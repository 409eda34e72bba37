; A local function gets its profile although its file has another path.

; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: llvm-profdata merge profile.proftext -o profdata
; DEFINE: %{file} =
; DEFINE: %{use} = sed 's,FILE,%{file},' module.ll | \
; DEFINE:   opt -passes=pgo-instr-use,pgo-icall-prom -pgo-test-profile-file=profdata -S

; REDEFINE: %{file} = a/util.c
; RUN: %{use} | FileCheck %s -DCOUNT=11
; The ends of the paths decide between two files.
; REDEFINE: %{file} = /new/a/util.c
; RUN: %{use} | FileCheck %s -DCOUNT=11
; REDEFINE: %{file} = ../b/util.c
; RUN: %{use} | FileCheck %s --check-prefix=OTHER
; Where they do not, the other functions of the file do.
; REDEFINE: %{file} = renamed.c
; RUN: %{use} | FileCheck %s -DCOUNT=11

; CHECK: define internal void @shared() {{.*}}!prof ![[#SHARED:]]
; CHECK: define internal void @target() {{.*}}!prof ![[#TARGET:]]
; CHECK: define internal void @unique.__uniq.222() {{.*}}!prof ![[#UNIQUE:]]
; CHECK: define internal void @_GLOBAL__sub_I_new.c() {{.*}}!prof ![[#INIT:]]
; CHECK: define void @promoted.llvm.222() {{.*}}!prof ![[#PROMOTED:]]
; CHECK: define void @external() {
; CHECK: define internal void @twin() {
; CHECK: icmp eq ptr %callee, @target
; CHECK-DAG: ![[#SHARED]] = !{!"function_entry_count", i64 [[COUNT]]}
; CHECK-DAG: ![[#TARGET]] = !{!"function_entry_count", i64 1000}
; CHECK-DAG: ![[#UNIQUE]] = !{!"function_entry_count", i64 33}
; CHECK-DAG: ![[#INIT]] = !{!"function_entry_count", i64 44}
; CHECK-DAG: ![[#PROMOTED]] = !{!"function_entry_count", i64 55}

; OTHER: define internal void @shared() {{.*}}!prof ![[#SHARED:]]
; OTHER: define internal void @target() {
; OTHER: ![[#SHARED]] = !{!"function_entry_count", i64 22}

;--- module.ll
source_filename = "FILE"

define internal void @shared() {
  ret void
}
define internal void @target() {
  ret void
}
define internal void @unique.__uniq.222() {
  ret void
}
define internal void @_GLOBAL__sub_I_new.c() {
  ret void
}
define void @promoted.llvm.222() {
  ret void
}
; An external function is never some file's static one.
define void @external() {
  ret void
}
; This file has never had it.
define internal void @twin() {
  ret void
}
define void @caller(ptr %callee) {
  call void %callee()
  ret void
}

;--- profile.proftext
:ir
a/util.c;shared
742261418966908927
1
11

semi;colon/b/util.c;shared
742261418966908927
1
22

a/util.c;target
742261418966908927
1
1000

other.c;target
12345
1
7

a/util.c;unique.__uniq.111
742261418966908927
1
33

a/util.c;_GLOBAL__sub_I_util.c
742261418966908927
1
44

promoted.llvm.111
742261418966908927
1
55

old.c;external
742261418966908927
1
66

x.c;twin
742261418966908927
1
77

caller
170957022131388415
1
1000
1
0
1
1
a/util.c;target:1000
