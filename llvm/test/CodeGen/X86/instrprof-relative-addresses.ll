; RUN: split-file %s %t
; RUN: cat %t/records.ll %t/both.ll | llc -mtriple=x86_64-linux -relocation-model=pic | FileCheck %s
; RUN: cat %t/records.ll %t/not-pic.ll | llc -mtriple=x86_64-linux | FileCheck %s --check-prefix=PLAIN --implicit-check-not=resolve
; RUN: cat %t/records.ll %t/no-mode.ll | llc -mtriple=x86_64-linux -relocation-model=pic | FileCheck %s --check-prefix=PLAIN --implicit-check-not=resolve

; CHECK-LABEL: __llvm_profile_resolve_at_start:
; CHECK:         __llvm_profile_resolves_on_demand
; CHECK:         callq __llvm_profile_resolve_addresses
; CHECK:         .quad local-__profd_local-9223372036854775808
; CHECK:         .quad preemptible{{$}}
; CHECK:         .section .init_array.0,
; CHECK:         .quad __llvm_profile_resolve_at_start

; PLAIN:         .quad local{{$}}
; PLAIN:         .quad preemptible{{$}}

;--- records.ll
%record = type { i64, i64, i64, i64, ptr }

@__profd_local = internal global %record { i64 1, i64 2, i64 3, i64 4, ptr @local }, section "__llvm_prf_data"
@__profd_preemptible = internal global %record { i64 1, i64 2, i64 3, i64 4, ptr @preemptible }, section "__llvm_prf_data"

define internal void @local() {
  ret void
}

define void @preemptible() {
  ret void
}

!0 = !{i32 7, !"instrprof-update", i32 1}
!1 = !{i32 8, !"PIC Level", i32 2}
;--- both.ll
!llvm.module.flags = !{!0, !1}
;--- not-pic.ll
!llvm.module.flags = !{!0}
;--- no-mode.ll
!llvm.module.flags = !{!1}
