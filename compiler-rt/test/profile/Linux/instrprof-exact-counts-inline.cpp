// Two files know different things about an inline function's callee, and so
// count it in different ways. Each gets the sum of both.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clangxx_pgogen -O2 -mllvm -disable-preinline -c %s -DFIRST -o first.o
// RUN: %clangxx_pgogen -O2 -mllvm -disable-preinline first.o %s -o main
// RUN: env LLVM_PROFILE_FILE=raw %run ./main
// RUN: llvm-profdata merge raw -o merged
// RUN: llvm-profdata show --function=shared merged | FileCheck %s --check-prefix=SHOW
// SHOW: Functions shown: 2

// DEFINE: %{use} = %clangxx -fprofile-use=merged -O2 -S -emit-llvm -o /dev/null %s \
// DEFINE:   -mllvm -disable-preinline -mllvm -print-after=pgo-instr-use
// RUN: %{use} 2>&1 | FileCheck %s
// RUN: %{use} -DFIRST 2>&1 | FileCheck %s

// CHECK:     define {{.*}} @_Z6sharedi({{.*}} !prof ![[ENTRY:[0-9]+]]
// CHECK:     br i1 {{.*}} !prof ![[WEIGHTS:[0-9]+]]
// CHECK:     select i1 {{.*}} !prof ![[SELECT:[0-9]+]]
// CHECK-DAG: ![[SELECT]] = !{!"branch_weights", i32 110, i32 990}
// CHECK-DAG: ![[ENTRY]] = !{!"function_entry_count", i64 1100}
// CHECK-DAG: ![[WEIGHTS]] = !{!"branch_weights", i32 275, i32 825}

// NOLINTBEGIN(misc-use-internal-linkage)
void callee();
void first();

inline void shared(int I) {
  callee();
  if (I % 4 == 0)
    callee();
}

inline int oneBlock(int I) {
  callee();
  return I % 10 == 0 ? 3 : 77;
}

#ifdef FIRST
static volatile int Sink;
void callee() { Sink = 1; }
void first() {
  for (int I = 0; I < 100; ++I)
    shared(I), oneBlock(I);
}
#else
int main() {
  first();
  for (int I = 0; I < 1000; ++I)
    shared(I), oneBlock(I);
  return 0;
}
#endif
// NOLINTEND(misc-use-internal-linkage)
