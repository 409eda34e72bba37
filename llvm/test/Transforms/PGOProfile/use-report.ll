; Each function has a remark, and each that loses counts has a warning.

; RUN: rm -rf %t && split-file %s %t && cd %t
; RUN: llvm-profdata merge profile.proftext -o profdata
; DEFINE: %{use} = opt -passes=pgo-instr-use -pgo-test-profile-file=profdata \
; DEFINE:   -pgo-critical-edge-threshold=0 -disable-output
; RUN: %{use} module.ll 2>&1 | FileCheck %s --implicit-check-not=warning
; RUN: %{use} module.ll -no-pgo-warn-mismatch -pass-remarks=pgo-instr-use \
; RUN:   -pass-remarks-missed=pgo-instr-use 2>&1 | FileCheck %s --check-prefix=REMARK
; RUN: %{use} module.ll -no-pgo-warn-mismatch-comdat-weak 2>&1 | \
; RUN:   FileCheck %s --check-prefix=NO-COPIES
; RUN: %{use} untrained.ll 2>&1 | count 0

; CHECK: warning: {{.*}} (hash mismatch) changed Hash = {{.*}} up to 20 count discarded
; CHECK: warning: {{.*}} Inconsistent number of counts in resized
; CHECK: warning: {{.*}} too many critical edges {{.*}} large {{.*}} up to 40 count discarded
; CHECK: warning: {{.*}} ambiguous profile: {{.*}} twin {{.*}} up to 60 count discarded
; CHECK: warning: {{.*}} (hash mismatch) _Z6inlinev Hash = {{.*}} up to 70 count discarded
; CHECK: warning: {{.*}} (hash mismatch) weak Hash = {{.*}} up to 80 count discarded

; REMARK: remark: {{.*}} same: profile applied{{$}}
; REMARK: remark: {{.*}} moved: profile applied (profiled as x.c;moved)
; REMARK: remark: {{.*}} changed: {{.*}} (hash mismatch); up to 20 counts discarded
; REMARK: remark: {{.*}} resized: inconsistent number of counts; up to 30 counts discarded
; REMARK: remark: {{.*}} large: too many critical edges
; REMARK: remark: {{.*}} twin: ambiguous profile
; REMARK: remark: {{.*}} inline(): {{.*}} (hash mismatch); up to 70 counts discarded
; REMARK: remark: {{.*}} weak: {{.*}} (hash mismatch)
; REMARK: remark: {{.*}} unused: {{.*}} (hash mismatch){{$}}
; REMARK: remark: {{.*}} new: no profile data available

; NO-COPIES:     twin
; NO-COPIES-NOT: warning

;--- module.ll
define void @same() {
  ret void
}
define internal void @moved() {
  ret void
}
define void @changed() {
  ret void
}
define void @resized() {
  ret void
}
define void @large(i1 %c) {
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  ret void
}
define internal void @twin() {
  ret void
}
define linkonce_odr void @_Z6inlinev() {
  ret void
}
define weak void @weak() {
  ret void
}
define linkonce_odr void @unused() {
  ret void
}
define void @new() {
  ret void
}

;--- untrained.ll
; The counts are those of another module's copy, which may well get them.
define linkonce_odr void @_Z6inlinev() {
  ret void
}
define void @new() {
  ret void
}

;--- profile.proftext
:ir
same
742261418966908927
1
1

x.c;moved
742261418966908927
1
10

changed
1
1
20

resized
742261418966908927
2
30
0

large
1
1
40

x.c;twin
742261418966908927
1
50

y.c;twin
742261418966908927
1
60

y.c;moved
1
1
5

_Z6inlinev
1
1
70

weak
1
1
80

unused
1
1
0
