; RUN: split-file %s %t
; DEFINE: %{lower} = opt -mtriple=x86_64-linux -passes='require<libcall-lowering-info>,pre-isel-intrinsic-lowering' -S
; RUN: cat %t/sites.ll %t/single.ll | %{lower} | FileCheck %s --check-prefixes=CHECK,SINGLE
; RUN: cat %t/sites.ll %t/atomic.ll | %{lower} | FileCheck %s --check-prefixes=CHECK,ATOMIC

; The two copies of a site share one word.
; CHECK:       @__profvs = private global [2 x i64] zeroinitializer, section "__llvm_prf_sites"

; CHECK-LABEL: @target(
; SINGLE:        load i64, ptr @__profvs,
; ATOMIC:        load atomic i64, ptr @__profvs acquire,
; CHECK:         icmp eq i64 %{{.*}}, %value
; SINGLE:        store i64
; ATOMIC:        atomicrmw add
; CHECK:         call void @__llvm_profile_count_target(i64 %value, ptr @data, i64 0, ptr @__profvs,

; CHECK-LABEL: @copy(
; CHECK:         call void @__llvm_profile_count_target(i64 %value, ptr @data, i64 0, ptr @__profvs,

; CHECK-LABEL: @size(
; CHECK:         getelementptr i32, ptr @__llvm_profile_size_keys,
; CHECK:         call void @__llvm_profile_count_size(i64 %{{.*}}, ptr @data, i64 1,

; CHECK-LABEL: @unmarked(
; CHECK-NEXT:    call void @__llvm_profile_instrument_target(

; With another runtime, every value goes to the ordinary profiler.
; CHECK-LABEL: define weak hidden void @__llvm_profile_count_size(
; CHECK:         call void @__llvm_profile_instrument_memop(
; CHECK-LABEL: define weak hidden void @__llvm_profile_count_target(
; CHECK:         call void @__llvm_profile_instrument_target(

;--- sites.ll
@data = external global i8

declare void @__llvm_profile_instrument_target(i64, ptr, i32)
declare void @__llvm_profile_instrument_memop(i64, ptr, i32)

define void @target(i64 %value) {
  call void @__llvm_profile_instrument_target(i64 %value, ptr @data, i32 0) "instrprof-inline"
  ret void
}

define void @copy(i64 %value) {
  call void @__llvm_profile_instrument_target(i64 %value, ptr @data, i32 0) "instrprof-inline"
  ret void
}

define void @size(i64 %value) {
  call void @__llvm_profile_instrument_memop(i64 %value, ptr @data, i32 1) "instrprof-inline"
  ret void
}

define void @unmarked(i64 %value) {
  call void @__llvm_profile_instrument_target(i64 %value, ptr @data, i32 2)
  ret void
}

!llvm.module.flags = !{!0}
;--- single.ll
!0 = !{i32 7, !"instrprof-update", i32 1}
;--- atomic.ll
!0 = !{i32 7, !"instrprof-update", i32 2}
