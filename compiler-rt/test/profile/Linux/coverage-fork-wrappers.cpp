// REQUIRES: linux-runtime
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clangxx_profgen=out/%%m -fcoverage-mapping -fcoverage-mcdc %s -o app
// RUN: %run ./app
// RUN: llvm-profdata merge out -o app.profdata
// RUN: llvm-cov show app -instr-profile=app.profdata | FileCheck %s

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {
struct Process {
  pid_t spawn() { return fork(); }
};
} // namespace

static pid_t checkedFork();

// clang-format off
inline void byName() { // NOLINT(misc-use-internal-linkage)
  if (!checkedFork())
    exit(0);                     // CHECK: [[@LINE]]| 1|
  wait(nullptr);                 // CHECK: [[@LINE]]| 1|
}

int main(int Argc, char **) {
  byName();
  if (Argc && !Process().spawn())
    exit(0);                     // CHECK: [[@LINE]]| 1|
  wait(nullptr);                 // CHECK: [[@LINE]]| 1|
}

static pid_t checkedFork() { return fork(); }
