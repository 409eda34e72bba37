// The way of updating counts reaches the linker, also for the context-sensitive
// stage, which is instrumented there.

// REQUIRES: linux-runtime, lld-available
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: echo 'static void f(void) {} void (*Other)(void) = f;' > other.c
// DEFINE: %{build} = %clang -O2 -fuse-ld=lld -pthread %s other.c -o app
// DEFINE: %{check} = rm -rf out && %run ./app && %summary out | FileCheck %s

// RUN: %{build} -flto -fprofile-generate=out && %{check}
// RUN: %{build} -flto=thin -fprofile-generate=out && %{check}
// RUN: llvm-profdata merge out -o first.profdata
// DEFINE: %{second} = %{build} -fprofile-use=first.profdata -fcs-profile-generate=out
// RUN: %{second} -flto=thin && %{check}
// RUN: %{second} -flto=thin -fprofile-update=atomic && %{check}
// RUN: %{second} -fprofile-update=atomic && %{check}

// CHECK: hit=20000000.

#include <pthread.h>

__attribute__((noinline, used)) static void hit(void) { __asm__ volatile(""); }

static void *work(void *Unused) {
  for (int I = 0; I != 5000000; ++I)
    hit();
  return NULL;
}

int main(void) {
  pthread_t Threads[4];
  for (int I = 0; I != 4; ++I)
    pthread_create(&Threads[I], NULL, work, NULL);
  for (int I = 0; I != 4; ++I)
    pthread_join(Threads[I], NULL);
  return 0;
}
