// Runs of two programs that share a library are merged whole, in any order.

// REQUIRES: target={{.*-linux.*}}
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{build} = %clangxx_memprof -O1 -fdebug-info-for-profiling -Wl,--build-id %s
// RUN: %{build} -DLIBRARY -fPIC -shared -o lib.so
// RUN: %{build} -DSIZE=1111 -fPIE -pie %t/lib.so -o pie
// RUN: %{build} -DSIZE=2222 -fno-pie -no-pie %t/lib.so -o fixed
// RUN: %env_memprof_opts=print_text=0:log_path=a %run ./pie
// RUN: %env_memprof_opts=print_text=0:log_path=b %run ./pie
// RUN: %env_memprof_opts=print_text=0:log_path=c %run ./fixed

// DEFINE: %{merge} = llvm-profdata merge --profiled-binary=pie --profiled-binary=fixed
// RUN: %{merge} --profiled-binary=lib.so -j 1 a.* b.* c.* -o all
// RUN: llvm-profdata show --memory all | FileCheck %s
// CHECK-DAG: TotalSize: 4444
// CHECK-DAG: TotalSize: 900
// RUN: %{merge} --profiled-binary=lib.so -j 2 c.* b.* a.* -o reversed
// RUN: cmp all reversed
// RUN: cat b.* c.* a.* > joined
// RUN: %{merge} --profiled-binary=lib.so joined -o one-file && cmp all one-file
// RUN: %{merge} --profiled-binary=lib.so c.* -o part
// RUN: %{merge} --profiled-binary=lib.so a.* part b.* -o mixed && cmp all mixed

// RUN: %{merge} joined -o out 2>&1 | FileCheck %s --check-prefix=LOST
// LOST: warning: {{[0-9]+}} of {{[0-9]+}} frames cannot be attributed
// LOST: 3 in build ID {{[0-9a-f]+}}, whose binary is not given

// RUN: not %{merge} --profiled-binary=typo --failure-mode=warn joined -o out 2>&1 | FileCheck %s --check-prefix=TYPO
// TYPO: error: joined: 'typo'

// The library's debug information is in a file of its own.
// RUN: llvm-objcopy --only-keep-debug lib.so lib.debug
// RUN: llvm-objcopy --strip-debug lib.so
// RUN: %{merge} --profiled-binary=lib.so joined -o out 2>&1 | FileCheck %s --check-prefix=STRIPPED
// STRIPPED: 3 in lib.so, without debug information
// RUN: %{merge} --profiled-binary=lib.debug --profiled-binary=lib.so joined -o out
// RUN: cmp all out
// RUN: llvm-objcopy --add-gnu-debuglink=lib.debug lib.so
// RUN: %{merge} --profiled-binary=lib.so joined -o out && cmp all out

char *inLibrary();
#ifdef LIBRARY
char *inLibrary() { return new char[300]; }
#elif defined(SIZE)
static char *volatile Kept;
__attribute__((noinline)) static void inProgram() { Kept = new char[SIZE]; }
int main() {
  Kept = inLibrary();
  inProgram();
}
#endif
