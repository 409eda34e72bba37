// What a parent has freed is counted once, however many children it has.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clangxx_memprof -O0 -fdebug-info-for-profiling -Wl,--build-id %s -o main
// RUN: %env_memprof_opts=print_text=0:log_path=raw %run ./main
// RUN: llvm-profdata merge raw.* -o all --profiled-binary=main
// RUN: llvm-profdata show --memory all | FileCheck %s
// CHECK-DAG: TotalSize: 1111{{$}}
// CHECK-DAG: TotalSize: 2222{{$}}

#include <sys/wait.h>
#include <unistd.h>

int main() {
  delete[] new char[1111];
  if (fork())
    wait(nullptr);
  else
    delete[] new char[2222];
}
