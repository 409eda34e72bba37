// Profile two runs, merge them and rebuild. The allocations that each run
// leaves untouched get the cold hint.

// REQUIRES: lld-available
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} = -O2 -gmlt -fdebug-info-for-profiling -fno-optimize-sibling-calls
// RUN: %clangxx_memprof %{flags} -Wl,--build-id %s -o train
// RUN: %env_memprof_opts=print_text=0:log_path=raw %run ./train
// RUN: %env_memprof_opts=print_text=0:log_path=raw %run ./train second
// RUN: llvm-profdata merge --profiled-binary=train raw.* -o profile

// DEFINE: %{use} = %clangxx %{flags} -fmemory-profile-use=profile -DHINTS %s \
// DEFINE:   -mllvm -memprof-ave-lifetime-cold-threshold=0
// RUN: %{use} -mllvm -optimize-hot-cold-new -o plain
// RUN: %run ./plain | FileCheck %s --check-prefix=FIRST
// RUN: %run ./plain second | FileCheck %s --check-prefix=SECOND
// FIRST: 4001 cold
// SECOND: 4002 cold

// Only cloning can tell apart the callers of one allocation.
// RUN: %{use} -flto=thin -fuse-ld=lld -o thin \
// RUN:   -Wl,-mllvm,-enable-memprof-context-disambiguation \
// RUN:   -Wl,-mllvm,-optimize-hot-cold-new -Wl,-mllvm,-supports-hot-cold-new
// RUN: %run ./thin | FileCheck %s --check-prefixes=FIRST,CLONED
// RUN: %run ./thin second | FileCheck %s --check-prefixes=SECOND,CLONED
// CLONED-NEXT: 4003 cold
// CLONED-NEXT: 8 not cold

#include <cstdio>
#include <new>

static char *volatile Kept;

__attribute__((noinline)) static void first() { Kept = new char[4001]; }
__attribute__((noinline)) static void second() { Kept = new char[4002]; }
__attribute__((noinline)) static void shared(size_t Size) {
  Kept = new char[Size];
}

int main(int Count, char **) {
  if (Count == 1)
    first();
  else
    second();
  shared(4003);
  shared(8);
  for (int I = 0; I < 1000000; ++I)
    *static_cast<volatile char *>(Kept) = 1;
}

#ifdef HINTS
enum class __hot_cold_t : unsigned char {};
__attribute__((noinline, used)) void *operator new[](size_t Size,
                                                     __hot_cold_t Hint) {
  printf("%zu %s\n", Size, static_cast<int>(Hint) == 1 ? "cold" : "not cold");
  return operator new(Size);
}
#endif
