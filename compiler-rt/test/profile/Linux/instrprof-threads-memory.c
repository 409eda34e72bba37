// Threads that have ended do not keep memory, and one that runs takes only the
// pages that it counts in.

// REQUIRES: linux-runtime
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python -c "print('void large(int X) { switch (X) {', *(f'case {n}:;' for n in range(30000)), '} }')" > large.c
// RUN: %clang_profgen=out/%%m %s large.c -pthread -o app
// RUN: %run ./app
// RUN: %summary out | FileCheck %s

// CHECK: hit=10201.

#include <pthread.h>
#include <stdio.h>

enum { Together = 200 };
static pthread_barrier_t Barrier;

static long getResidentPages(void) {
  long Size = 0, Resident = 0;
  FILE *File = fopen("/proc/self/statm", "r");
  if (fscanf(File, "%ld %ld", &Size, &Resident) != 2)
    Resident = 0;
  fclose(File);
  return Resident;
}

static void *hit(void *Waits) {
  if (Waits) {
    pthread_barrier_wait(&Barrier);
    pthread_barrier_wait(&Barrier);
  }
  return NULL;
}

static void runInTurn(int Count) {
  for (pthread_t Thread; Count; --Count) {
    pthread_create(&Thread, NULL, hit, NULL);
    pthread_join(Thread, NULL);
  }
}

int main(void) {
  runInTurn(1);
  long Start = getResidentPages();
  runInTurn(10000);
  long InTurn = getResidentPages() - Start;

  pthread_t Threads[Together];
  pthread_barrier_init(&Barrier, NULL, Together + 1);
  for (int I = 0; I != Together; ++I)
    pthread_create(&Threads[I], NULL, hit, &Barrier);
  pthread_barrier_wait(&Barrier);
  long Running = getResidentPages() - Start;
  pthread_barrier_wait(&Barrier);
  for (int I = 0; I != Together; ++I)
    pthread_join(Threads[I], NULL);
  long Ended = getResidentPages() - Start;
  printf("%ld %ld %ld\n", InTurn, Running, Ended);
  // A copy of the counters would be 60 pages.
  return !Start || InTurn > 100 || Running > 10 * Together || Ended > Together;
}
