;; noprofile and skipprofile keep counters out of a function. They do not keep a
;; profile out: the function may have been trained without the attribute.

; RUN: rm -rf %t && split-file %s %t
; RUN: opt %t/main.ll -passes=pgo-instr-gen -S | FileCheck %s --check-prefixes=CHECK,GEN --implicit-check-not='call void @llvm.instrprof'
; RUN: llvm-profdata merge %t/main.proftext -o %t/main.profdata
; RUN: opt %t/main.ll -passes=pgo-instr-use -pgo-test-profile-file=%t/main.profdata -S | FileCheck %s --check-prefixes=CHECK,USE

;--- main.ll
; CHECK-LABEL: define void @plain()
; USE-SAME: !prof ![[PLAIN:[0-9]+]]
; GEN: call void @llvm.instrprof.increment(ptr @__profn_plain,
define void @plain() {
  ret void
}

; CHECK-LABEL: define void @no()
; USE-SAME: !prof ![[NO:[0-9]+]]
define void @no() noprofile {
  ret void
}

; CHECK-LABEL: define void @skip()
; USE-SAME: !prof ![[SKIP:[0-9]+]]
define void @skip() skipprofile {
  ret void
}

; USE-DAG: ![[PLAIN]] = !{!"function_entry_count", i64 11}
; USE-DAG: ![[NO]] = !{!"function_entry_count", i64 22}
; USE-DAG: ![[SKIP]] = !{!"function_entry_count", i64 33}

;--- main.proftext
:ir
plain
742261418966908927
1
11

no
742261418966908927
1
22

skip
742261418966908927
1
33
