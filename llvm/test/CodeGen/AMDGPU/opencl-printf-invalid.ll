;; A call that is not valid gets a diagnostic, or a record that the runtime can
;; read. llc goes on after an error, and verifies what the pass leaves.

; RUN: not llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s -o - 2>%t.err | FileCheck %s
; RUN: FileCheck --check-prefix=DIAG --implicit-check-not=error --implicit-check-not=warning %s < %t.err

@too.few = private addrspace(4) constant [9 x i8] c"%d %d %s\00"
@unknown = private addrspace(4) constant [11 x i8] c"%y %n%d 5%\00"
@string = private addrspace(4) constant [4 x i8] c"=%s\00"
@scalar = private addrspace(4) constant [4 x i8] c"=%d\00"
@vector = private addrspace(4) constant [9 x i8] c"+%v4hlx.\00"
@star = private addrspace(4) constant [6 x i8] c"%*.*d\00"
@upper = private addrspace(4) constant [3 x i8] c"%A\00"
@many = private addrspace(4) constant [23 x i8] c"%s%s%s%s%s%s%s%s%s%s%s\00"

declare i32 @printf(ptr addrspace(4), ...)

; CHECK: amdhsa.printf:
define void @mismatches(i32 %n, i128 %wide, <4 x i32> %four, <5 x i32> %five) {
; CHECK-NEXT: '1:3:4:4:4:%d %cd %cs'
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @too.few, i32 %n)
; CHECK-NEXT: '2:3:4:4:4:%cy %d 5%c'
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @unknown, ptr null, i32 %n)
; CHECK-NEXT: '3:1:4:=%s'
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @string, i32 %n)
; CHECK-NEXT: '4:1:8:=%d'
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @scalar, i128 %wide)
; CHECK-NEXT: '5:1:16:=%v4d'
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @scalar, <4 x i32> %four)
; CHECK-NEXT: '6:1:4:+%x.'
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @vector, i32 %n)
; DIAG-COUNT-2: warning: k.cl:3:7: in function mismatches {{.*}}: printf cannot print the argument for '%d'
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @scalar, <5 x i32> %five), !dbg !3
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @scalar, {i32, i8} zeroinitializer), !dbg !3
; CHECK-NEXT: '7:1:4:%.2d'
; DIAG: warning: k.cl:3:7: {{.*}}: printf ignores the '*' in '%*.*d', as it is not a constant
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @star, i32 %n, i32 2, i32 %n), !dbg !3
; CHECK-NEXT: '8:1:8:%A'
; DIAG: warning: k.cl:3:7: {{.*}}: the ROCm runtime cannot print '%A'
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @upper, double 1.0), !dbg !3
  ret void
}

define void @many_strings(ptr addrspace(4) %s) {
; CHECK-NEXT: '9:12:4:4:4:4:4:4:4:4:4:4:4:64:%s%s%s%s%s%s%s%s%s%s%s%.0s'
; CHECK:      '1544:12:4:4:4:4:4:4:4:4:4:4:4:45016:%.0s%.0s%.0s%.0s%.0s%.0s%.0s%.0s%s%s%s%.0s'
; CHECK-NEXT: amdhsa.target:
; DIAG: warning: k.cl:3:7: {{.*}}: printf has more than 8 strings that may be empty
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @many, ptr addrspace(4) %s, ptr addrspace(4) %s, ptr addrspace(4) %s, ptr addrspace(4) %s, ptr addrspace(4) %s, ptr addrspace(4) %s, ptr addrspace(4) %s, ptr addrspace(4) %s, ptr addrspace(4) %s, ptr addrspace(4) %s, ptr addrspace(4) %s), !dbg !3
  ret void
}

define i64 @signatures(ptr addrspace(4) %format) {
  %wide = call i64 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @scalar, i64 1)
  %float = call float (ptr addrspace(4), ...) @printf(ptr addrspace(4) null)
  store volatile float %float, ptr null
; DIAG-COUNT-3: error: k.cl:3:7: in function signatures {{.*}}: printf format string must be
  call void @printf(), !dbg !3
  call void @printf(i32 1), !dbg !3
  %unknown = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %format), !dbg !3
  store volatile i32 %unknown, ptr null
  ret i64 %wide
}

define void @moving_format() {
entry:
  br label %loop
loop:
  %format = phi ptr addrspace(4) [ @scalar, %entry ], [ %next, %loop ]
; DIAG: error: k.cl:3:7: in function moving_format {{.*}}: printf format string must be
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) %format), !dbg !3
  %next = getelementptr i8, ptr addrspace(4) %format, i64 1
  br label %loop
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: NoDebug)
!1 = !DIFile(filename: "k.cl", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DILocation(line: 3, column: 7, scope: !4)
!4 = distinct !DISubprogram(name: "k", file: !1, spFlags: DISPFlagDefinition, unit: !0)
