// Builds that differ in a constant get a file each, even with no build ID.

// REQUIRES: linux-runtime
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang_pgogen=out -Wl,--build-id=none -DN=1 %s -o one
// RUN: %clang_pgogen=out -Wl,--build-id=none -DN=2 %s -o two
// RUN: not %run ./one && not %run ./one && not %run ./two
// RUN: ls out | count 2

#ifndef N
#  define N 0
#endif

int main(void) { return N; }
