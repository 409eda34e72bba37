;; Contexts are read only as far as it takes to tell their types apart. That
;; gives the metadata that trimming whole contexts does.

; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: llvm-profdata merge in.yaml -o profile
; DEFINE: %{use} = opt -passes='memprof-use<profile-filename=profile>' -S in.ll
; RUN: %{use} -o trimmed.ll && FileCheck %s < trimmed.ll
; RUN: %{use} -memprof-print-match-info -o whole.ll 2> /dev/null
; RUN: diff trimmed.ll whole.ll

; CHECK: call ptr @_Znwm(i64 8){{.*}}!memprof ![[ALL:[0-9]+]]
; CHECK: ![[ALL]] = !{!{{[0-9]+}}, !{{[0-9]+}}}
; CHECK-DAG: !{![[COLD:[0-9]+]], !"cold"}
; CHECK-DAG: ![[COLD]] = !{i64 {{[-0-9]+}}, i64 {{[-0-9]+}}, i64 {{[-0-9]+}}}
; CHECK-DAG: !"notcold"}

;; Without code, there is nothing to annotate, and no need of the profile.
; RUN: opt -passes='memprof-use<profile-filename=missing>' data.ll -disable-output 2>&1 | count 0

;--- in.yaml
---
HeapProfileRecords:
  - GUID: f
    AllocSites:
      - Callstack:
          - { Function: f, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: g, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: cold, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: main, LineOffset: 1, Column: 1, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 8, TotalLifetime: 1000000, TotalLifetimeAccessDensity: 0 }
      - Callstack:
          - { Function: f, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: g, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: cold, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: main, LineOffset: 2, Column: 1, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 8, TotalLifetime: 1000000, TotalLifetimeAccessDensity: 0 }
      - Callstack:
          - { Function: f, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: g, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: main, LineOffset: 3, Column: 1, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 8, TotalLifetime: 1, TotalLifetimeAccessDensity: 1000 }
      - Callstack:
          - { Function: f, LineOffset: 1, Column: 1, IsInlineFrame: false }
          - { Function: main, LineOffset: 4, Column: 1, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 8, TotalLifetime: 1, TotalLifetimeAccessDensity: 1000 }
...
;--- in.ll
target triple = "x86_64-unknown-linux-gnu"

define ptr @f() !dbg !3 {
  %p = call ptr @_Znwm(i64 8), !dbg !4
  ret ptr %p
}
declare ptr @_Znwm(i64)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1)
!1 = !DIFile(filename: "f.cpp", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", linkageName: "f", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, column: 1, scope: !3)

;--- data.ll
@v = global ptr @f
declare void @f()
