; RUN: llc -mtriple=x86_64-linux -O0 -verify-machineinstrs < %s | FileCheck %s
; RUN: llc -mtriple=x86_64-linux -O0 -pass-remarks-missed=sdagisel -filetype=null < %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=MISSED --implicit-check-not='function: counter'

@__profc_f = private global [2 x i64] zeroinitializer, section "__llvm_prf_cnts"
@plain = private global i64 0

; A signal handler could count between a load and a store.
define void @counter() noinline nounwind optnone {
; CHECK-LABEL: counter:
; CHECK:         movq %fs:0, %r{{..}}
; CHECK:         callq __llvm_profile_find_bias
; CHECK:         movl $1, %e[[ONE:..]]
; CHECK-NEXT:    addq %r[[ONE]], .L__profc_f-1(
;
; Only the call for a thread other than the first is left to SelectionDAG.
; MISSED: missed call: {{.*}}@__llvm_profile_find_bias() (in function: counter)
  %old = load i64, ptr @__profc_f
  %new = add i64 %old, 1
  store i64 %new, ptr @__profc_f
  ret void
}

; Other variables are selected as before.
define void @variable() noinline nounwind optnone {
; CHECK-LABEL: variable:
; CHECK:         movq .Lplain{{.*}}, [[VALUE:%r..]]
; CHECK-NEXT:    addq $1, [[VALUE]]
; CHECK-NEXT:    movq [[VALUE]], .Lplain
  %old = load i64, ptr @plain
  %new = add i64 %old, 1
  store i64 %new, ptr @plain
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"instrprof-update", i32 3}
