// A buffer is readable when the program has value sites and vtables.

// REQUIRES: linux-runtime
// RUN: %clangxx_pgogen -mllvm -enable-vtable-value-profiling %s -o %t
// RUN: env LLVM_PROFILE_FILE=%t.exit %run %t %t.profraw
// RUN: llvm-profdata show --function=main --ic-targets %t.profraw | FileCheck %s

// CHECK: Indirect Call Site Count: 1

#include <cstdint>
#include <cstdio>
#include <string>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" uint64_t __llvm_profile_get_size_for_buffer();
extern "C" int __llvm_profile_write_buffer(char *);
// NOLINTEND(readability-identifier-naming)

namespace {
struct Shape {
  virtual void draw() {}
};
} // namespace

int main(int, char **Argv) {
  uint64_t Size = __llvm_profile_get_size_for_buffer();
  std::string Buffer(Size + 1, '!');
  Shape S, *volatile Pointer = &S;
  Pointer->draw();
  if (__llvm_profile_write_buffer(&Buffer[0]) || Buffer[Size] != '!')
    return 1;
  FILE *File = fopen(Argv[1], "wb");
  return fwrite(Buffer.data(), 1, Size, File) != Size || fclose(File);
}
