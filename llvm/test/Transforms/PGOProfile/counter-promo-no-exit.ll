;; A promoted counter is written back at the loop's exits. In a loop without
;; any, it has to be updated in memory, or its count would be lost.

; RUN: opt < %s -passes=instrprof -do-counter-promotion -skip-ret-exit-block=false -S | FileCheck %s

@__profn_forever = private constant [7 x i8] c"forever"
@__profn_ends = private constant [4 x i8] c"ends"

; CHECK-LABEL: define void @forever(
; CHECK:       loop:
; CHECK:         %[[OLD:.*]] = load i64, ptr @__profc_forever
; CHECK-NEXT:    %[[NEW:.*]] = add i64 %[[OLD]], 1
; CHECK-NEXT:    store i64 %[[NEW]], ptr @__profc_forever
; CHECK-NEXT:    br label %loop
define void @forever() {
entry:
  br label %loop

loop:
  call void @llvm.instrprof.increment(ptr @__profn_forever, i64 0, i32 1, i32 0)
  br label %loop
}

;; The same loop is promoted once it has an exit.
; CHECK-LABEL: define void @ends(
; CHECK-NOT:     @__profc_ends
; CHECK:       exit:
; CHECK:         store i64 %{{.*}}, ptr @__profc_ends
define void @ends(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.instrprof.increment(ptr @__profn_ends, i64 0, i32 1, i32 0)
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
