// An interrupted update leaves padding before the counters. A merge from a
// buffer skips it, and refuses padding that leads out of the buffer.

// RUN: %clang_pgogen %s -o %t
// RUN: env LLVM_PROFILE_FILE=%t.profraw %run %t
// RUN: llvm-profdata show --function=counted --counts %t.profraw | FileCheck %s
// CHECK: Block counts: [2]

#include <assert.h>
#include <stdint.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming)
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *);
int __llvm_profile_merge_from_buffer(const char *, uint64_t);
uint64_t __llvm_profile_get_data_size(const void *, const void *);
const void *__llvm_profile_begin_data(void);
const void *__llvm_profile_end_data(void);
// NOLINTEND(readability-identifier-naming)

// Words of the raw header.
enum { BinaryIdsSize = 2, PaddingBeforeCounters = 4, NumHeaderWords = 16 };

enum { Padding = 64 };

static uint64_t Words[1024];

// NOLINTNEXTLINE(misc-use-internal-linkage)
__attribute__((noinline)) void counted(void) {}

int main(void) {
  char *Buffer = (char *)Words;
  uint64_t Size = __llvm_profile_get_size_for_buffer();
  assert(Size + Padding <= sizeof(Words));
  counted();
  assert(!__llvm_profile_write_buffer(Buffer));

  uint64_t Counters = NumHeaderWords * sizeof(*Words) + Words[BinaryIdsSize] +
                      __llvm_profile_get_data_size(__llvm_profile_begin_data(),
                                                   __llvm_profile_end_data());
  memmove(Buffer + Counters + Padding, Buffer + Counters, Size - Counters);
  memset(Buffer + Counters, 1, Padding);
  Size += Padding;

  const uint64_t TooLarge[] = {Size - Counters, Size, UINT64_MAX - 7};
  for (int I = 0; I != 3; ++I) {
    Words[PaddingBeforeCounters] = TooLarge[I];
    assert(__llvm_profile_merge_from_buffer(Buffer, Size));
  }
  Words[PaddingBeforeCounters] = Padding;
  return __llvm_profile_merge_from_buffer(Buffer, Size);
}
