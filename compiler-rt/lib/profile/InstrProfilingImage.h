//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Facts about the ELF image, an executable or a shared library, that this copy
/// of the runtime is linked into.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGIMAGE_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGIMAGE_H

#include <stddef.h>
#include <stdint.h>

typedef struct ProfRange {
  uintptr_t Begin;
  uintptr_t Size;
} ProfRange;

static inline int lprofInRange(ProfRange Range, uint64_t Address) {
  return Address - Range.Begin < Range.Size;
}

/// Returns the addresses that the image takes up.
ProfRange lprofGetImageRange(void);

int lprofIsExecutable(void);

/// Returns the number that %m stands for, which differs between builds.
uint64_t lprofGetBuildSignature(void);

/// To spare the loader a relocation for each function, the compiler may store
/// its distance from the data record, with the top bit flipped, in place of its
/// address. This makes addresses of them.
void lprofResolveAddresses(void);

static inline int lprofIsUnresolved(uint64_t FunctionPointer) {
  return (FunctionPointer + (1ULL << 47)) >> 48 == 0x8000;
}

static inline uint64_t lprofMix(uint64_t Hash, uint64_t Value) {
  Hash = (Hash ^ Value) * 0x9e3779b97f4a7c15;
  return Hash ^ Hash >> 29;
}

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGIMAGE_H
