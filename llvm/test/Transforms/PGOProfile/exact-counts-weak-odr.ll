;; The copies of a weak_odr function may have been laid out by different
;; compilers, so they share counters only if their hashes agree.

; RUN: opt < %s -mtriple=x86_64-linux -passes=pgo-instr-gen,instrprof -S | FileCheck %s

; CHECK: @__profc_f.{{[0-9]+}} = weak_odr hidden global [2 x i64] {{.*}} comdat
; CHECK: @__profd_f.[[HASH:[0-9]+]] = {{.*}} comdat($__profc_f.[[HASH]])

$f = comdat any

define weak_odr void @f(i1 %c) comdat {
entry:
  br i1 %c, label %then, label %exit

then:
  br label %exit

exit:
  ret void
}
