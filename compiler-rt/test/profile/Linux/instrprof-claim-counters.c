// Each thread that asks gets counters of its own, and a save adds them all up.
// There are more threads than the runtime keeps idle copies for.

// REQUIRES: linux-runtime
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang_pgogen=out -fprofile-update=single %s -pthread -o app
// RUN: %run ./app
// RUN: %summary out | FileCheck %s

// CHECK: hit=20000.

#include <pthread.h>
#include <stdint.h>

// NOLINTBEGIN(readability-identifier-naming)
intptr_t __llvm_profile_claim_counters(uintptr_t, void *, intptr_t *);
char *__llvm_profile_begin_counters(void);
// NOLINTEND(readability-identifier-naming)

enum { NumThreads = 20 };
static pthread_barrier_t Barrier;
static __thread intptr_t BiasPlusOne;

// The program's only counter is this function's.
void hit(void) {} // NOLINT(misc-use-internal-linkage)

__attribute__((no_profile_instrument_function)) static void *count(void *Arg) {
  __llvm_profile_claim_counters(pthread_self(), NULL, &BiasPlusOne);
  volatile uint64_t *Counter =
      (uint64_t *)(__llvm_profile_begin_counters() + BiasPlusOne - 1);
  // Threads that shared a counter would overwrite each other's sums.
  uint64_t Sum = *Counter + 1000;
  pthread_barrier_wait(&Barrier);
  *Counter = Sum;
  return Arg;
}

__attribute__((no_profile_instrument_function)) int main(void) {
  pthread_t Threads[NumThreads];
  pthread_barrier_init(&Barrier, NULL, NumThreads);
  for (int I = 0; I != NumThreads; ++I)
    pthread_create(&Threads[I], NULL, count, NULL);
  for (int I = 0; I != NumThreads; ++I)
    pthread_join(Threads[I], NULL);
  return 0;
}
