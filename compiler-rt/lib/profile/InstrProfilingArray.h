//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A growing array of bytes that does not use malloc. A profile may be saved
/// from a signal handler, or while the program's own allocator is being
/// profiled.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGARRAY_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGARRAY_H

#include <stddef.h>
#include <stdint.h>

/// All zeros is an empty array.
typedef struct ProfArray {
  char *Data;
  size_t Size;
  size_t Capacity;
} ProfArray;

/// Adds \p Size bytes to the end and returns them. They are zero, unless the
/// array has been longer. Returns null, with errno set, if memory has run out.
void *lprofGrow(ProfArray *Array, size_t Size);

/// Adds a copy of \p Data to the end. Returns 0, or -1 with errno set.
int lprofAppend(ProfArray *Array, const void *Data, size_t Size);

/// Empties the array. Leaves errno as it is.
void lprofFreeArray(ProfArray *Array);

typedef int ProfCompare(const void *, const void *);

/// Like qsort, which may call malloc. Returns 0, or -1 with errno set.
int lprofSort(ProfArray *Array, size_t Size, ProfCompare *Compare);

static inline uint64_t lprofAlignTo(uint64_t Value, uint64_t Alignment) {
  return (Value + Alignment - 1) / Alignment * Alignment;
}

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGARRAY_H
