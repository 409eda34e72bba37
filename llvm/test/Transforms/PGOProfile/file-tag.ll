; The hash of a local function has a tag that tells its file from others.

; RUN: opt %s -passes=pgo-instr-gen -S > %t
; RUN: sed 's/util.c/other.c/' %s | opt -passes=pgo-instr-gen -S >> %t
; RUN: sed 's/@entry/@another/' %s | opt -passes=pgo-instr-gen -S >> %t
; RUN: FileCheck %s < %t

; CHECK:      @__profn_util.c_work, i64 [[#HASH:]],
; CHECK:      @__profn_entry, i64 742261418966908927,
; CHECK:      @__profn_o{{.*}}_work, i64 [[#HASH]],
; CHECK:      @__profn_entry, i64 742261418966908927,
; CHECK-NOT:  i64 [[#HASH]],
; CHECK:      @__profn_another, i64 742261418966908927,

source_filename = "util.c"

define internal void @work() {
  ret void
}

define void @entry() {
  ret void
}
