// A profile is read against the counters that made it, whatever has become of
// the function's callees and hints since.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang_pgogen -O2 %s -o main
// RUN: env LLVM_PROFILE_FILE=raw %run ./main
// RUN: llvm-profdata merge raw -o merged
// DEFINE: %{use} = %clang_pgouse=merged -O2 -S -emit-llvm -o /dev/null %s \
// DEFINE:   -mllvm -print-after=pgo-instr-use
// RUN: %{use} 2>&1 | FileCheck %s
// RUN: %{use} -DHINT=cold 2>&1 | FileCheck %s
// RUN: %{use} -DDECLARED 2>&1 | FileCheck %s

// So is one that was made without exact counts.
// RUN: %clang_pgogen -O2 -mllvm -pgo-exact-counts=false %s -o main
// RUN: env LLVM_PROFILE_FILE=old %run ./main
// RUN: llvm-profdata merge old -o merged
// RUN: %{use} 2>&1 | FileCheck %s

// The two kinds add up.
// RUN: llvm-profdata merge raw old -o merged
// RUN: %{use} 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH:     define {{.*}} @work({{.*}} !prof ![[ENTRY:[0-9]+]]
// BOTH:     br i1 {{.*}} !prof ![[WEIGHTS:[0-9]+]]
// BOTH-DAG: ![[ENTRY]] = !{!"function_entry_count", i64 2000}
// BOTH-DAG: ![[WEIGHTS]] = !{!"branch_weights", i32 200, i32 1800}

// CHECK:     define {{.*}} @work({{.*}} !prof ![[ENTRY:[0-9]+]]
// CHECK:     br i1 {{.*}} !prof ![[WEIGHTS:[0-9]+]]
// CHECK-DAG: ![[ENTRY]] = !{!"function_entry_count", i64 1000}
// CHECK-DAG: ![[WEIGHTS]] = !{!"branch_weights", i32 100, i32 900}

#ifndef HINT
#  define HINT used
#endif

static volatile int Sink;

#ifdef DECLARED
void often(void);
void seldom(void);
#else
__attribute__((noinline, HINT)) static void often(void) { Sink = 1; }
__attribute__((noinline)) static void seldom(void) { Sink = 2; }
#endif

__attribute__((noinline)) static void work(int I) {
  if (I % 10 == 0)
    seldom();
  else
    often();
}

int main(void) {
  for (int I = 0; I < 1000; ++I)
    work(I);
  return 0;
}
