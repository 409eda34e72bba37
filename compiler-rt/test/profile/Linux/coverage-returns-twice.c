// REQUIRES: linux-runtime
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang_profgen=out/%%m -fcoverage-mapping %s -o app
// RUN: %run ./app
// RUN: llvm-profdata merge out -o app.profdata
// RUN: llvm-cov show app -instr-profile=app.profdata | FileCheck %s
// RUN: %clang_profuse=app.profdata -Werror=profile-instr-out-of-date -S -emit-llvm %s -o - | FileCheck %s --check-prefix=USE

// USE-LABEL: define {{.*}} @inCondition(
// USE:       br i1 {{.*}} !prof ![[EVEN:[0-9]+]]
// USE:       ![[EVEN]] = !{!"branch_weights", i32 2, i32 2}

#include <setjmp.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// clang-format off
static void inCondition(void) {  // CHECK: [[@LINE]]| 1|
  if (fork() == 0)
    exit(0);                     // CHECK: [[@LINE]]| 1|
  wait(NULL);                    // CHECK: [[@LINE]]| 1|
}

static void inStatement(void) {  // CHECK: [[@LINE]]| 1|
  pid_t Child = fork();
  int InParent = Child != 0;     // CHECK: [[@LINE]]| 2|
  if (!InParent)
    exit(0);                     // CHECK: [[@LINE]]| 1|
  wait(NULL);                    // CHECK: [[@LINE]]| 1|
}

static void inOperand(int Yes) {
  int InChild = Yes && !fork();
  if (InChild)                   // CHECK: [[@LINE]]| 2|
    exit(0);                     // CHECK: [[@LINE]]| 1|
  wait(NULL);                    // CHECK: [[@LINE]]| 1|
}

static pid_t wrapper(void) { return fork(); }

static void inLoop(void) {
  for (int I = 0; wrapper(); ++I) {
    wait(NULL);                  // CHECK: [[@LINE]]| 3|
    if (I == 2)
      return;                    // CHECK: [[@LINE]]| 1|
  }
  exit(0);                       // CHECK: [[@LINE]]| 3|
}

static void jump(void) {
  static jmp_buf Target;
  if (setjmp(Target))
    return;                      // CHECK: [[@LINE]]| 1|
  longjmp(Target, 1);            // CHECK: [[@LINE]]| 1|
}

int main(void) {
  inCondition();
  inStatement();
  inOperand(1);
  inLoop();
  jump();                        // CHECK: [[@LINE]]| 1|
}
