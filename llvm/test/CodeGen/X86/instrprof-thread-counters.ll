; RUN: opt -mtriple=x86_64-linux -passes='require<libcall-lowering-info>,pre-isel-intrinsic-lowering' -S %s | FileCheck %s
; RUN: llc -mtriple=x86_64-linux -verify-machineinstrs < %s | FileCheck %s --check-prefix=EXE
; RUN: llc -mtriple=x86_64-linux -relocation-model=pic -verify-machineinstrs < %s | FileCheck %s --check-prefix=PIC
; RUN: llc -mtriple=i686-linux -verify-machineinstrs < %s | FileCheck %s --check-prefix=CALL

@__profc_f = private global [4 x i64] zeroinitializer, section "__llvm_prf_cnts"
@__profc_byte = private global [1 x i8] c"\FF", section "__llvm_prf_cnts"
@table = private constant [2 x ptr] [ptr @__profc_f, ptr getelementptr (i8, ptr @__profc_f, i64 8)]

declare void @opaque()
declare void @harmless() nosync
declare void @__llvm_profile_set_timestamp(ptr)
declare i32 @personality(...)

; The bias is looked up again only after a call that could change threads.
define void @calls() nounwind {
; CHECK-LABEL: @calls(
; CHECK:         [[FIRST:%pgobias.*]] = phi
; CHECK-NEXT:    getelementptr i8, ptr @__profc_f, i64 [[FIRST]]
; CHECK:         call void @harmless()
; CHECK-NOT:     load volatile
; CHECK:         call void @opaque()
; CHECK-NEXT:    call void @opaque()
; CHECK-NEXT:    load volatile i64, ptr @__llvm_profile_thread_bias
; CHECK:         [[SECOND:%pgobias.*]] = phi
; CHECK-NEXT:    getelementptr i8, ptr @__profc_f, i64 [[SECOND]]
; CHECK:         call void @opaque()
; CHECK-NEXT:    ret void
;
; EXE-LABEL: calls:
; EXE:         movq %fs:__llvm_profile_thread_bias@TPOFF, [[BIAS:%r..]]
; EXE:         incq .L__profc_f-1([[BIAS]])
; PIC-LABEL: calls:
; PIC:         movq %fs:0, [[THREAD:%r..]]
; PIC:         cmpq __llvm_profile_first_thread(%rip), [[THREAD]]
; CALL-LABEL: calls:
; CALL:         calll __llvm_profile_find_bias
  %a = load i64, ptr @__profc_f
  %a1 = add i64 %a, 1
  store i64 %a1, ptr @__profc_f
  call void @harmless()
  call void asm sideeffect "", "~{memory}"()
  %b = load i64, ptr @__profc_f
  %b1 = add i64 %b, 1
  store i64 %b1, ptr @__profc_f
  call void @opaque()
  call void @opaque()
  %c = load i64, ptr @__profc_f
  %c1 = add i64 %c, 1
  store i64 %c1, ptr @__profc_f
  call void @opaque()
  ret void
}

; A counter that the loop holds in a register is added to memory, not stored.
define void @promoted(i64 %n) {
; CHECK-LABEL: @promoted(
; CHECK:       loop:
; CHECK-NOT:     load volatile
; CHECK:       exit:
; CHECK-NEXT:    [[AMOUNT:%.*]] = sub i64 %next, %start
; CHECK:         [[NOW:%.*]] = load i64, ptr [[ADDRESS:%.*]],
; CHECK-NEXT:    [[SUM:%.*]] = add i64 [[NOW]], [[AMOUNT]]
; CHECK-NEXT:    store i64 [[SUM]], ptr [[ADDRESS]]
entry:
  %start = load i64, ptr @__profc_f
  br label %loop
loop:
  %count = phi i64 [ %start, %entry ], [ %next, %loop ]
  %next = add i64 %count, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  store i64 %next, ptr @__profc_f
  ret void
}

; So is each element of a vector, though the same counter is also used alone,
; and another one's address is chosen at run time.
define void @vectorized(<2 x i64> %amounts, i1 %which) {
; CHECK-LABEL: @vectorized(
; CHECK-NOT:     {{load|store}} <2 x i64>
; CHECK:         [[ONE:%.*]] = extractelement <2 x i64> %amounts, i64 1
; CHECK:         [[NOW:%.*]] = load i64, ptr [[ADDRESS:%.*]],
; CHECK-NEXT:    [[SUM:%.*]] = add i64 [[NOW]], [[ONE]]
; CHECK-NEXT:    store i64 [[SUM]], ptr [[ADDRESS]]
; CHECK-NOT:     {{load|store}} <2 x i64>
; CHECK:         ret void
  %pair = load <2 x i64>, ptr @__profc_f
  %sums = add <2 x i64> %pair, %amounts
  store <2 x i64> %sums, ptr @__profc_f
  %chosen = select i1 %which, ptr @__profc_f, ptr getelementptr (i8, ptr @__profc_f, i64 16)
  %a = load i64, ptr %chosen
  %a1 = add i64 %a, 1
  store i64 %a1, ptr %chosen
  %b = load i64, ptr getelementptr (i8, ptr @__profc_f, i64 8)
  %b1 = add i64 %b, 1
  store i64 %b1, ptr getelementptr (i8, ptr @__profc_f, i64 8)
  ret void
}

define void @indirect(i64 %i, ptr %other) personality ptr @personality {
; CHECK-LABEL: @indirect(
; CHECK:         getelementptr i8, ptr %entry.address, i64 %pgobias
; CHECK:       pad:
; CHECK-NEXT:    landingpad
; CHECK-NEXT:    cleanup
; CHECK-NEXT:    load volatile
; CHECK:         [[BASE:%.*]] = getelementptr i8, ptr @__profc_f, i64 %pgobias
; CHECK-NEXT:    [[ADDRESS:%.*]] = getelementptr i8, ptr [[BASE]], i64 15
; CHECK:         phi ptr [ [[ADDRESS]], %{{.*}} ], [ %other, %{{.*}} ]
entry:
  %slot = getelementptr ptr, ptr @table, i64 %i
  %entry.address = load ptr, ptr %slot
  store i64 1, ptr %entry.address
  invoke void @opaque() to label %join unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  br label %join
join:
  %address = phi ptr [ getelementptr (i8, ptr @__profc_f, i64 16), %pad ], [ %other, %entry ]
  store i64 1, ptr %address
  ret void
}

; The fast instruction selector, too, makes one instruction of an increment.
define void @unoptimized() noinline optnone nounwind {
; EXE-LABEL: unoptimized:
; EXE:         movq %fs:0,
; EXE:         addq %r{{..}}, .L__profc_f-1(
  %a = load i64, ptr @__profc_f
  %a1 = add i64 %a, 1
  store i64 %a1, ptr @__profc_f
  ret void
}

define void @jump(ptr %buffer) {
; CHECK-LABEL: @jump(
; CHECK-NEXT:    call i32 @llvm.eh.sjlj.setjmp
; CHECK-NEXT:    load volatile
  %again = call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
  %a = load i64, ptr @__profc_f
  %a1 = add i64 %a, 1
  store i64 %a1, ptr @__profc_f
  ret void
}

define void @shared() {
; CHECK-LABEL: @shared(
; CHECK-NEXT:    store i8 0, ptr @__profc_byte
; CHECK-NEXT:    call void @__llvm_profile_set_timestamp(ptr @__profc_f)
  store i8 0, ptr @__profc_byte
  call void @__llvm_profile_set_timestamp(ptr @__profc_f)
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 7, !"instrprof-update", i32 3}
