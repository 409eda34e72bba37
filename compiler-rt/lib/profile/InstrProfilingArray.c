//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "InstrProfilingPort.h"

#if COMPILER_RT_PROFILE_LINUX

#include "InstrProfilingArray.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

/// Only the pages that are used take memory.
enum { MinCapacity = 256 * 1024 };

COMPILER_RT_VISIBILITY void *lprofGrow(ProfArray *Array, size_t Size) {
  if (!Array->Data || Size > Array->Capacity - Array->Size) {
    size_t Capacity = lprofAlignTo(2 * Array->Size + Size + 1, MinCapacity);
    // Sanitizers do not see mremap, and would misjudge the memory.
    char *Data = mmap(NULL, Capacity, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Data == MAP_FAILED)
      return NULL;
    if (Array->Data) {
      memcpy(Data, Array->Data, Array->Size);
      munmap(Array->Data, Array->Capacity);
    }
    Array->Data = Data;
    Array->Capacity = Capacity;
  }
  Array->Size += Size;
  return Array->Data + Array->Size - Size;
}

COMPILER_RT_VISIBILITY int lprofAppend(ProfArray *Array, const void *Data,
                                       size_t Size) {
  if (!Size)
    return 0;
  void *End = lprofGrow(Array, Size);
  if (!End)
    return -1;
  memcpy(End, Data, Size);
  return 0;
}

COMPILER_RT_VISIBILITY void lprofFreeArray(ProfArray *Array) {
  int Error = errno;
  ProfArray Old = *Array;
  *Array = (ProfArray){0};
  if (Old.Data)
    munmap(Old.Data, Old.Capacity);
  errno = Error;
}

static void swap(char *A, char *B, size_t Size) {
  for (size_t At = 0; At != Size; At += sizeof(uint32_t)) {
    uint32_t Word;
    memcpy(&Word, A + At, sizeof(Word));
    memcpy(A + At, B + At, sizeof(Word));
    memcpy(B + At, &Word, sizeof(Word));
  }
}

COMPILER_RT_VISIBILITY void lprofSort(ProfArray *Array, size_t Size,
                                      int (*Compare)(const void *,
                                                     const void *)) {
  // Heapsort. The heap grows downward to 0, and then gives up its maximums.
  char *Data = Array->Data;
  for (size_t End = Array->Size / Size, Begin = End / 2; End > 1;) {
    if (Begin)
      --Begin;
    else
      swap(Data, Data + --End * Size, Size);
    for (size_t Parent = Begin, Child; (Child = 2 * Parent + 1) < End;
         Parent = Child) {
      if (Child + 1 < End &&
          Compare(Data + Child * Size, Data + (Child + 1) * Size) < 0)
        ++Child;
      if (Compare(Data + Parent * Size, Data + Child * Size) >= 0)
        break;
      swap(Data + Parent * Size, Data + Child * Size, Size);
    }
  }
}

#endif // COMPILER_RT_PROFILE_LINUX
