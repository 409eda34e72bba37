;; A counter stays in memory in a loop that may be left, or seen, in any way but
;; through its exits. Each function below has the same loop around one thing.

; RUN: opt < %s -passes=instrprof -do-counter-promotion -skip-ret-exit-block=false -S | FileCheck %s

;; Later passes do not promote it either.
; RUN: opt < %s -passes='instrprof,function(loop-mssa(licm))' -do-counter-promotion -skip-ret-exit-block=false -S | FileCheck %s

@flag = global i1 false
@sink = global i32 0
@__profn_opaque_call = private constant [1 x i8] c"a"
@__profn_may_throw = private constant [1 x i8] c"b"
@__profn_indirect_call = private constant [1 x i8] c"c"
@__profn_escape_in_callee = private constant [1 x i8] c"d"
@__profn_replaceable_callee = private constant [1 x i8] c"e"
@__profn_system_call = private constant [1 x i8] c"f"
@__profn_waiting_callee = private constant [1 x i8] c"g"
@__profn_declared_to_return = private constant [1 x i8] c"h"
@__profn_body_returns = private constant [1 x i8] c"i"
@__profn_alignment_directive = private constant [1 x i8] c"j"
@__profn_volatile_sink = private constant [1 x i8] c"k"
@__profn_compiler_barrier = private constant [1 x i8] c"y"
@__profn_polls = private constant [1 x i8] c"z"

declare void @opaque() nounwind
declare void @throws() willreturn
declare void @returns() nounwind willreturn

define void @calls_opaque() {
  call void @opaque()
  ret void
}

define weak void @weak_leaf() {
  ret void
}

define void @waits() memory(argmem: read, inaccessiblemem: readwrite) nounwind {
entry:
  br label %spin

spin:
  br label %spin
}

define void @recursive(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %again

again:
  %less = sub i32 %n, 1
  call void @recursive(i32 %less)
  br label %exit

exit:
  ret void
}

;; A call that may exit, longjmp, fork or dump the profile.
; CHECK-LABEL: define void @opaque_call(
; CHECK:       loop:
; CHECK:         asm sideeffect "", "~{memory}"
; CHECK:         store {{.*}} @__profc_opaque_call
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @opaque_call(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_opaque_call, i64 0, i32 1, i32 0)
  call void @opaque()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

;; An exception passes through a frame that has no landing pad.
; CHECK-LABEL: define void @may_throw(
; CHECK:       loop:
; CHECK:         store {{.*}} @__profc_may_throw
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @may_throw(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_may_throw, i64 0, i32 1, i32 0)
  call void @throws()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: define void @indirect_call(
; CHECK:       loop:
; CHECK:         store {{.*}} @__profc_indirect_call
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @indirect_call(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_indirect_call, i64 0, i32 1, i32 0)
  call void %callee()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

;; The escape is two calls away.
; CHECK-LABEL: define void @escape_in_callee(
; CHECK:       loop:
; CHECK:         store {{.*}} @__profc_escape_in_callee
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @escape_in_callee(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_escape_in_callee, i64 0, i32 1, i32 0)
  call void @calls_opaque()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

;; The linker may choose another body.
; CHECK-LABEL: define void @replaceable_callee(
; CHECK:       loop:
; CHECK:         store {{.*}} @__profc_replaceable_callee
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @replaceable_callee(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_replaceable_callee, i64 0, i32 1, i32 0)
  call void @weak_leaf()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: define void @system_call(
; CHECK:       loop:
; CHECK:         store {{.*}} @__profc_system_call
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @system_call(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_system_call, i64 0, i32 1, i32 0)
  call void asm sideeffect "syscall", "~{memory}"()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: define void @compiler_barrier(
; CHECK:       loop:
; CHECK:         store {{.*}} @__profc_compiler_barrier
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @compiler_barrier(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_compiler_barrier, i64 0, i32 1, i32 0)
  call void asm sideeffect "", "~{memory}"()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

;; The thread may still be waiting when the program ends.
; CHECK-LABEL: define void @waiting_callee(
; CHECK:       loop:
; CHECK:         store {{.*}} @__profc_waiting_callee
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @waiting_callee(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_waiting_callee, i64 0, i32 1, i32 0)
  call void @waits()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: define void @declared_to_return(
; CHECK-NOT:     store {{.*}} @__profc_
; CHECK:       exit:
; CHECK:         store {{.*}} @__profc_declared_to_return
define void @declared_to_return(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_declared_to_return, i64 0, i32 1, i32 0)
  call void @returns()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

;; Its body shows that, although it is recursive and has no attributes.
; CHECK-LABEL: define void @body_returns(
; CHECK-NOT:     store {{.*}} @__profc_
; CHECK:       exit:
; CHECK:         store {{.*}} @__profc_body_returns
define void @body_returns(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_body_returns, i64 0, i32 1, i32 0)
  call void @recursive(i32 %i)
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: define void @alignment_directive(
; CHECK-NOT:     store {{.*}} @__profc_
; CHECK:       exit:
; CHECK:         store {{.*}} @__profc_alignment_directive
define void @alignment_directive(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_alignment_directive, i64 0, i32 1, i32 0)
  call void asm sideeffect ".p2align 4", ""()
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

;; Nothing depends on this volatile load.
; CHECK-LABEL: define void @volatile_sink(
; CHECK-NOT:     store {{.*}} @__profc_
; CHECK:       exit:
; CHECK:         store {{.*}} @__profc_volatile_sink
define void @volatile_sink(i32 %n, ptr %callee) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_volatile_sink, i64 0, i32 1, i32 0)
  %old = load volatile i32, ptr @sink
  store volatile i32 %old, ptr @sink
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

;; This loop waits for another thread.
; CHECK-LABEL: define void @polls(
; CHECK:       loop:
; CHECK:         store {{.*}} @__profc_polls
; CHECK:       exit:
; CHECK-NEXT:    ret void
define void @polls() {
entry:
  br label %loop

loop:
  call void @llvm.instrprof.increment(ptr @__profn_polls, i64 0, i32 1, i32 0)
  %stop = load volatile i1, ptr @flag
  br i1 %stop, label %exit, label %loop

exit:
  ret void
}
