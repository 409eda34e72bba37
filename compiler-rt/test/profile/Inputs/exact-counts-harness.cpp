// The uninstrumented half of the programs that exact-counts.py generates. It
// runs one seed's code, decides how each call of leave() ends, and prints what
// the code counted for itself.

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" {
extern void (*const Seeds[])();
extern const unsigned NumTallies;
extern unsigned long Tallies[];
extern unsigned Budget;
extern unsigned long State;
unsigned draw(unsigned Limit);
// NOLINTBEGIN(readability-identifier-naming)
int __llvm_profile_dump();
void __llvm_profile_reset_counters();
// NOLINTEND(readability-identifier-naming)

static jmp_buf Top;
jmp_buf *Target = &Top;

static void report() {
  for (unsigned I = 0; I != NumTallies; ++I)
    if (Tallies[I])
      printf("%u %lu\n", I, Tallies[I]);
  fflush(stdout);
}

// The child goes on from here, with none of the counts so far.
static void forkAndWait() {
  if (fork()) {
    wait(nullptr);
    return;
  }
  __llvm_profile_reset_counters();
  for (unsigned I = 0; I != NumTallies; ++I)
    Tallies[I] = 0;
  Budget /= 8;
}

void leave() {
  if (Budget == 0 && draw(2))
    exit(0);
  if (Budget == 0) {
    __llvm_profile_dump();
    report();
    _exit(0);
  }
  static unsigned Forks = 0;
  unsigned Way = draw(400);
  if (Way < 20)
    longjmp(*Target, 1);
  if (Way < 50)
    Target = &Top;
  if (Way < 40)
    throw 1;
  if (Way < 50)
    throw 1.0;
  if (Way == 50 && Forks++ < 2)
    forkAndWait();
}

void opaque() {}
}

int main(int, char **Argv) {
  State = atoi(Argv[1]);
  atexit(report);
  for (volatile int Round = 0; Round != 100; Round = Round + 1) {
    try {
      Target = &Top;
      if (!setjmp(Top))
        Seeds[atoi(Argv[1])]();
    } catch (...) {
    }
  }
  return 0;
}
