// An allocation that has a mapping of its own is recorded if it is never freed.

// RUN: %clangxx_memprof -O0 %s -o %t
// RUN: %env_memprof_opts=print_text=1:log_path=stderr %run %t 2>&1 | FileCheck %s
// CHECK: alloc_count 1, size (ave/min/max) 3000000.00 / 3000000 / 3000000

#include <stdlib.h>

static void *volatile Kept;

int main() { Kept = malloc(3000000); }
