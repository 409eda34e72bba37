// A signal handler counts in the function that it interrupts.

// REQUIRES: linux-runtime, target={{x86_64-.*}}
// RUN: %clang_profgen -O0 %s -o %t.0
// RUN: env LLVM_PROFILE_FILE=%t.profraw %run %t.0 > %t.expected
// RUN: %summary %t.profraw | diff - %t.expected
// RUN: %clang_profgen -O2 %s -o %t.2
// RUN: env LLVM_PROFILE_FILE=%t.profraw %run %t.2 > %t.expected
// RUN: %summary %t.profraw | diff - %t.expected

#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

static volatile sig_atomic_t Signals;

static void hit(void) {}

static void handle(int Signal) {
  hit();
  ++Signals;
}

int main(void) {
  signal(SIGALRM, handle);
  struct itimerval Timer = {{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &Timer, NULL);
  long Calls = 0;
  for (; Signals < 2000; ++Calls)
    hit();
  signal(SIGALRM, SIG_IGN);
  printf("hit=%ld.\n", Calls + Signals);
  return 0;
}
