;; Where counters go, around calls that may not return.

; RUN: opt < %s -passes=pgo-instr-gen -S | FileCheck %s --implicit-check-not='call void @llvm.instrprof'

declare void @step()
declare i32 @personality(...)

;; One block needs one counter, and keeps the hash that it always had.
; CHECK-LABEL: define void @leaf(
; CHECK-NEXT:    call void @llvm.instrprof.increment(ptr @__profn_leaf, i64 742261418966908927, i32 1, i32 0)
define void @leaf() {
  ret void
}

;; The entry and both sides are counted, however many calls there are.
; CHECK-LABEL: define void @escapes(
; CHECK:       entry:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 3, i32 0)
; CHECK:       then:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 3, i32 1)
; CHECK:       else:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 3, i32 2)
define void @escapes(i1 %c) {
entry:
  call void @step()
  call void @step()
  br i1 %c, label %then, label %else

then:
  call void @step()
  br label %exit

else:
  call void @step()
  br label %exit

exit:
  call void @step()
  ret void
}

;; A callee that is seen to return costs nothing.
; CHECK-LABEL: define void @returns(
; CHECK:       then:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 2, i32 0)
; CHECK:       else:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 2, i32 1)
define void @returns(i1 %c) {
entry:
  call void @leaf()
  br i1 %c, label %then, label %else

then:
  br label %exit

else:
  br label %exit

exit:
  ret void
}

;; The edges to a shared landing pad cannot be split, so the pad is counted.
; CHECK-LABEL: define void @shared_pad(
; CHECK:       entry:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 4, i32 0)
; CHECK:       second:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 4,
; CHECK:       exit:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 4,
; CHECK:         cleanup
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 4,
define void @shared_pad() personality ptr @personality {
entry:
  invoke void @step() to label %second unwind label %pad

second:
  invoke void @step() to label %exit unwind label %pad

exit:
  ret void

pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

;; A catchswitch block can hold no counter.
; CHECK-LABEL: define void @funclets(
; CHECK:       entry:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 3, i32 0)
; CHECK:         catchpad
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 3,
; CHECK:       exit:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 3,
define void @funclets() personality ptr @personality {
entry:
  invoke void @step() to label %exit unwind label %dispatch

dispatch:
  %s = catchswitch within none [label %handler] unwind to caller

handler:
  %p = catchpad within %s []
  catchret from %p to label %caught

caught:
  ret void

exit:
  ret void
}

;; Nothing but its own counter shows how hot this loop is.
; CHECK-LABEL: define void @forever(
; CHECK:       entry:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 2, i32 1)
; CHECK:       loop:
; CHECK-NEXT:    call void @llvm.instrprof.increment({{.*}}, i32 2, i32 0)
define void @forever() {
entry:
  br label %loop

loop:
  call void @step()
  br label %loop
}
