// llvm-profdata gives the runs of one program to one thread, unless there are
// many. The order of the temporal traces shows which thread read which file.

// REQUIRES: linux

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang_pgogen -ftemporal-profile %s -o a
// RUN: %clang_pgogen -ftemporal-profile %s -o b -DOTHER
// RUN: env LLVM_PROFILE_FILE=a.raw %run ./a
// RUN: env LLVM_PROFILE_FILE=b.raw %run ./b

// DEFINE: %{show} = llvm-profdata merge -j 2 --text -o - \
// DEFINE:   -weighted-input=1,a.raw -weighted-input=2,a.raw \
// DEFINE:   -weighted-input=3,b.raw -weighted-input=4,a.raw \
// DEFINE:   -weighted-input=5,a.raw
// RUN: %{show} | FileCheck %s -DA=1 -DB=2 -DC=4 -DD=5 -DE=3
// RUN: %{show} -min-runs-per-thread=2 | FileCheck %s -DA=1 -DB=2 -DC=3 -DD=4 -DE=5

// CHECK: Weight:{{[[:space:]]+}}[[A]]
// CHECK: Weight:{{[[:space:]]+}}[[B]]
// CHECK: Weight:{{[[:space:]]+}}[[C]]
// CHECK: Weight:{{[[:space:]]+}}[[D]]
// CHECK: Weight:{{[[:space:]]+}}[[E]]
// CHECK: Counter Values:{{[[:space:]]+}}15

#ifdef OTHER
void other(void) {}
#endif

int main(void) { return 0; }
