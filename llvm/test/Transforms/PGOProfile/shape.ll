;; Shapes are stored in profiles, so this one must never change.

; RUN: opt %s -passes=pgo-instr-gen -S | FileCheck %s
; RUN: opt %s -passes=pgo-instr-gen,instrprof -enable-name-compression=false -S | \
; RUN:   FileCheck %s --check-prefix=LOWERED
; RUN: opt %s -passes=pgo-instr-gen -pgo-store-shapes=false -S | \
; RUN:   FileCheck %s --check-prefix=OFF

target triple = "x86_64-unknown-linux-gnu"

; CHECK: @__profn_f = {{.*}}, !pgo.shape [[SHAPE:![0-9]+]]
; CHECK: [[SHAPE]] = !{!"\1Dz/m\F3\E5\D5\831$\B9\98%\10\0F"}
; LOWERED: @__llvm_prf_nm = {{.*}} c"\01\00f{{.*}}\FFshapes1
; OFF-NOT: pgo.shape

define i32 @f(i32 %n) {
entry:
  %small = icmp slt i32 %n, 5
  br i1 %small, label %call, label %end

call:
  call void @g()
  %zero = icmp eq i32 %n, 0
  %chosen = select i1 %zero, i32 1, i32 2
  br label %end

end:
  %result = phi i32 [ 0, %entry ], [ %chosen, %call ]
  ret i32 %result
}

declare void @g()
