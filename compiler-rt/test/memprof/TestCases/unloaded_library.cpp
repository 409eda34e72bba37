// An allocation is credited to the library that made it, even after dlclose.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{build} = %clangxx_memprof -O1 -fdebug-info-for-profiling -Wl,--build-id %s
// RUN: %{build} -DNAME=one -DSIZE=1111 -fPIC -shared -o one.so
// RUN: %{build} -DNAME=two -DSIZE=2222 -fPIC -shared -o two.so
// RUN: %{build} -ldl -o main
// RUN: %env_memprof_opts=print_text=0:log_path=raw %run ./main
// RUN: llvm-profdata merge raw.* -o all --profiled-binary=main \
// RUN:   --profiled-binary=one.so --profiled-binary=two.so
// RUN: llvm-profdata show --memory all | FileCheck %s
// CHECK-DAG: TotalSize: 1111{{$}}
// CHECK-DAG: TotalSize: 2222{{$}}

#include <dlfcn.h>

#ifdef NAME
extern "C" char *NAME() { return new char[SIZE]; }
#else
static void callOnce(const char *Path, const char *Name) {
  void *Library = dlopen(Path, RTLD_NOW);
  delete[] reinterpret_cast<char *(*)()>(dlsym(Library, Name))();
  dlclose(Library);
}

int main() {
  callOnce("./one.so", "one");
  callOnce("./two.so", "two");
}
#endif
