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

COMPILER_RT_VISIBILITY int lprofSort(ProfArray *Array, size_t Size,
                                     ProfCompare *Compare) {
  const size_t Total = Array->Size;
  ProfArray Other = {0};
  if (Total > Size && !lprofGrow(&Other, Total))
    return -1;
  // Merge runs of doubling length from one array into the other.
  for (size_t Run = Size; Run < Total; Run *= 2) {
    const char *From = Array->Data;
    for (size_t Out = 0; Out != Total;) {
      size_t Left = Out, Middle = Total - Left > Run ? Left + Run : Total;
      size_t Right = Middle, End = Total - Middle > Run ? Middle + Run : Total;
      for (; Out != End; Out += Size) {
        int TakesLeft =
            Right == End ||
            (Left != Middle && Compare(From + Left, From + Right) <= 0);
        size_t *Next = TakesLeft ? &Left : &Right;
        memcpy(Other.Data + Out, From + *Next, Size);
        *Next += Size;
      }
    }
    ProfArray Merged = Other;
    Other = *Array;
    *Array = Merged;
  }
  lprofFreeArray(&Other);
  return 0;
}

#endif // COMPILER_RT_PROFILE_LINUX
