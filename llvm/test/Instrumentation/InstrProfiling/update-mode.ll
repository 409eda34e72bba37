; RUN: opt < %s -passes=instrprof -S -instrprof-update=thread | FileCheck %s --check-prefixes=CHECK,PLAIN --implicit-check-not=__profvp --implicit-check-not=vnodes
; RUN: opt < %s -passes=instrprof -S -instrprof-update=thread -runtime-counter-relocation | FileCheck %s --check-prefixes=CHECK,ATOMIC
; RUN: opt < %s -passes=instrprof -S -instrprof-update=thread -vp-static-alloc | FileCheck %s --check-prefix=LISTS --implicit-check-not=instrprof-inline

target triple = "x86_64-unknown-linux-gnu"

@__profn_f = private constant [1 x i8] c"f"

; LISTS: @__profvp_f
define void @f(i64 %target, ptr %vector) {
; PLAIN:  store i64 {{.*}} @__profc_f
; ATOMIC: atomicrmw add
  call void @llvm.instrprof.increment(ptr @__profn_f, i64 0, i32 1, i32 0)
; CHECK:  call void @__llvm_profile_instrument_target({{.*}}) #[[INLINE:[0-9]+]]
  call void @llvm.instrprof.value.profile(ptr @__profn_f, i64 0, i64 %target, i32 0, i32 0)
; CHECK:  load atomic i8
; CHECK:  atomicrmw or
  call void @llvm.instrprof.mcdc.parameters(ptr @__profn_f, i64 0, i32 1)
  call void @llvm.instrprof.mcdc.tvbitmap.update(ptr @__profn_f, i64 0, i32 0, ptr %vector)
  ret void
}

; CHECK: attributes #[[INLINE]] = { nomerge nosync nounwind willreturn memory(inaccessiblemem: readwrite) "instrprof-inline" }
; CHECK: !{i32 7, !"instrprof-update", i32 3}
