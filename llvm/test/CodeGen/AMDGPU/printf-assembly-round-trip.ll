;; What the assembler would take for a comment or a string stays in a format.

; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a %s -o %t.s
; RUN: FileCheck %s < %t.s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx90a -filetype=obj %t.s -o %t.o
; RUN: llvm-readelf --notes %t.o | FileCheck %s

; CHECK:      amdhsa.printf:
; CHECK-NEXT:   - "1:0:a; b\\n"
; CHECK-NEXT:   - "2:0:a // b"
; CHECK-NEXT:   - "3:0:a /* b"
; CHECK-NEXT:   - "4:0:a \" b"
; CHECK-NEXT:   - '5:0:a '' # b */\n'

!llvm.printf.fmts = !{!0, !1, !2, !3, !4}
!0 = !{!"1:0:a; b\\n"}
!1 = !{!"2:0:a // b"}
!2 = !{!"3:0:a /* b"}
!3 = !{!"4:0:a \22 b"}
!4 = !{!"5:0:a ' # b */\\n"}
