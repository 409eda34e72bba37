// REQUIRES: amdgpu-registered-target
// RUN: %clang_cc1 -triple amdgcn-amd-amdhsa -fcuda-is-device -w -O1 -emit-llvm -mprintf-kind=buffered %s -o - | FileCheck %s
// RUN: %clang_cc1 -triple amdgcn-amd-amdhsa -fcuda-is-device -w -emit-llvm-only -mprintf-kind=hostcall %s
// RUN: %clang_cc1 -triple spirv64-amd-amdhsa -fcuda-is-device -w -emit-llvm-only -mprintf-kind=hostcall %s

// Whatever its type, an argument takes the slots that the runtime will read.

#define DEVICE extern "C" __attribute__((device))
DEVICE int printf(const char *, ...);
typedef float Float4 __attribute__((ext_vector_type(4)));

// CHECK-LABEL: @types(
// CHECK: @__printf_alloc(i32 36)
DEVICE void types(__int128 Wide, Float4 Vector, _BitInt(5) Narrow) {
  printf("%d %f %d", Wide, Vector, Narrow);
}

// CHECK-LABEL: @number_as_string(
// CHECK: @__printf_alloc(i32 28)
DEVICE void number_as_string(int N) { printf("%s %d", N, N); }

// CHECK-LABEL: @too_few(
// CHECK: @__printf_alloc(i32 12)
DEVICE void too_few(int N) { printf("%*s", N); }

// CHECK-LABEL: @huge_width(
// CHECK: call i64 @llvm.umin.i64(i64 %{{.*}}, i64 1073741824)
DEVICE void huge_width(int N) { printf("%*s%*s", N, "", N, ""); }

// The host may know more conversions than the compiler.
// CHECK-LABEL: @unknown(
// CHECK: @__printf_alloc(i32 20)
DEVICE void unknown(int N) { printf("%1$d", N); }

// CHECK: !{!"0:0:{{.*}},%1$d"}

// The host is not asked for what it was not sent.
// CHECK: !{!"0:0:{{.*}},%f %s 5%%"}
DEVICE void rewritten(long double X, const wchar_t *S) {
  printf("%Lf %ls 5%%", X, S);
}
