// A relative name stays in the directory in which the program set it.

// REQUIRES: linux-runtime
// RUN: rm -rf %t && mkdir -p %t/first/second && cd %t
// RUN: %clang_pgogen -O1 %s -o app
// RUN: %run ./app
// RUN: %summary first/out | FileCheck %s
// RUN: ls first/second | count 0

// CHECK: hit=3 site={hit:3}.

#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming)
int __llvm_profile_write_file(void);
void __llvm_profile_set_filename(const char *);
// NOLINTEND(readability-identifier-naming)

__attribute__((noinline)) static void hit(void) {}
static void (*volatile Target)(void) = hit;
__attribute__((noinline)) static void site(void) { Target(); }

int main(void) {
  int Failed = chdir("first");
  __llvm_profile_set_filename("out/%m");
  site();
  Failed |= __llvm_profile_write_file();
  Failed |= chdir("second");
  site();
  Failed |= __llvm_profile_write_file();
  site();
  return Failed;
}
