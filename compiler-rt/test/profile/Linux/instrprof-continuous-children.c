// By default, children that count in one file at once lose nothing.

// REQUIRES: linux-runtime
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang_pgogen=out -fprofile-continuous %s -o app
// RUN: %run ./app
// RUN: %summary out | FileCheck %s

// CHECK: hit=40000000.

#include <sys/wait.h>
#include <unistd.h>

__attribute__((noinline)) static void hit(void) {}

int main(void) {
  for (int I = 0; I != 4; ++I)
    if (!fork()) {
      for (int J = 0; J != 10000000; ++J)
        hit();
      return 0;
    }
  while (wait(NULL) > 0) {
  }
  return 0;
}
