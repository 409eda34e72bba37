// A profile that has only padding is not correlated with the binary.

// REQUIRES: linux-runtime
// RUN: %clang_pgogen -g -mllvm -profile-correlate=debug-info -mllvm -disable-vp %s -o %t
// RUN: env LLVM_PROFILE_FILE=%t.raw %run %t

// Append the magic number and version, a header that has 16 bytes of padding
// before no counters, and those bytes.
// RUN: %python -c "import struct, sys; f = open(sys.argv[1], 'r+b'); f.write(f.read()[:16] + struct.pack('=16xQ80xQ', 16, 2) + b'?' * 16)" %t.raw
// RUN: %summary --debug-info=%t %t.raw | FileCheck %s

// CHECK: hit=2.

__attribute__((noinline)) static void hit(void) {}

int main(void) {
  hit();
  hit();
  return 0;
}
