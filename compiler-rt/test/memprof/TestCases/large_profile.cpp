// A profile that has a file of its own is written in parts. One that goes to a
// standard stream is not. Both hold every allocation.

// RUN: %clangxx_memprof -O0 -fdebug-info-for-profiling -Wl,--build-id %s -o %t
// RUN: rm -f %t.file.*
// RUN: %env_memprof_opts=print_text=false:log_path=%t.file %run %t
// RUN: llvm-profdata show --memory %t.file.* --profiled-binary %t | FileCheck %s
// RUN: %env_memprof_opts=print_text=false:log_path=stdout %run %t > %t.stream
// RUN: llvm-profdata show --memory %t.stream --profiled-binary %t | FileCheck %s

// CHECK-COUNT-4096: TotalSize: 12345{{$}}
// CHECK-NOT:        TotalSize: 12345{{$}}

#include <stdlib.h>

// Allocates once under each of 2^Depth call stacks.
static void allocate(int Depth) {
  if (!Depth) {
    free(malloc(12345));
    return;
  }
  allocate(Depth - 1);
  allocate(Depth - 1);
}

int main() { allocate(12); }
