// The context-sensitive stage updates its counters atomically if asked to, also
// when it is instrumented in a later step.

// DEFINE: %{cc} = %clang_cc1 -triple x86_64-linux -O2 -fprofile-instrument=csllvm -fprofile-update=atomic
// RUN: echo ':ir' > %t.proftext && llvm-profdata merge %t.proftext -o %t.profdata
// RUN: %{cc} -fprofile-instrument-use=llvm -fprofile-instrument-use-path=%t.profdata -emit-llvm %s -o - | FileCheck %s
// RUN: %{cc} -flto=thin -emit-llvm %s -o - | FileCheck %s --check-prefix=LTO

// CHECK: atomicrmw add ptr @__profc_
// LTO:   !"instrprof-atomic", i32 1}
int main(void) { return 0; }
