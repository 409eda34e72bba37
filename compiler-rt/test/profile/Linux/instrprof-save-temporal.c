// Traces cannot be added up, so with %m each run gets a file of its own.

// REQUIRES: linux-runtime
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang_pgogen=out -mllvm -pgo-temporal-instrumentation %s -o app
// RUN: %run ./app && %run ./app && %run ./app
// RUN: ls out | count 3
// RUN: llvm-profdata merge out -o merged
// RUN: llvm-profdata show --temporal-profile-traces merged | FileCheck %s

// CHECK: Temporal Profile Traces (samples=3 seen=3)

int main(void) { return 0; }
