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

#include "InstrProfilingContinuous.h"
#include "InstrProfilingLayout.h"
#include <sys/mman.h>

COMPILER_RT_VISIBILITY extern int64_t INSTR_PROF_PROFILE_COUNTER_BIAS_VAR;
COMPILER_RT_VISIBILITY extern int64_t INSTR_PROF_PROFILE_BITMAP_BIAS_VAR;

/// The start of the profile.
static char *Mapping;
static int ReplaceMapping;

COMPILER_RT_VISIBILITY int lprofAreCountersMapped(void) {
  return Mapping != NULL;
}

COMPILER_RT_VISIBILITY void lprofSetReplaceMapping(int Replace) {
  ReplaceMapping = Replace;
}

COMPILER_RT_VISIBILITY int lprofMapCounters(int Fd, uint64_t Offset) {
  const ProfLayout *L = lprofGetLayout();
  char *Old = ReplaceMapping ? Mapping : NULL;
  char *New = mmap(Old, L->Names, PROT_READ | PROT_WRITE,
                   MAP_SHARED | (Old ? MAP_FIXED : 0), Fd, Offset);
  if (New == MAP_FAILED)
    return -1;
  Mapping = New;
  intptr_t Counters = (intptr_t)Mapping + L->Counters;
  INSTR_PROF_PROFILE_COUNTER_BIAS_VAR =
      Counters - (intptr_t)__llvm_profile_begin_counters();
  INSTR_PROF_PROFILE_BITMAP_BIAS_VAR = Counters + lprofGetBitmapOffset() -
                                       (intptr_t)__llvm_profile_begin_bitmap();
  lprofDrainCounters();
  return 0;
}

// Other threads may be counting in either place, and other processes in the
// file. Targets without 64-bit atomics have no atomic counters either.
#if __GCC_ATOMIC_LLONG_LOCK_FREE == 2
static void moveCount(uint64_t *From, uint64_t *To) {
  __atomic_fetch_add(To, __atomic_exchange_n(From, 0, __ATOMIC_RELAXED),
                     __ATOMIC_RELAXED);
}
#else
static void moveCount(uint64_t *From, uint64_t *To) {
  *To += *From;
  *From = 0;
}
#endif

COMPILER_RT_VISIBILITY void lprofDrainCounters(void) {
  if (!Mapping)
    return;
  const __llvm_profile_header *Header = &lprofGetLayout()->Header;
  char *From = __llvm_profile_begin_counters();
  char *To = Mapping + lprofGetLayout()->Counters;
  if (lprofGetInitialCounterByte()) {
    for (uint64_t I = 0; I != Header->NumCounters; ++I)
      if (From[I] != (char)~0)
        To[I] = From[I];
  } else {
    for (uint64_t I = 0; I != Header->NumCounters; ++I)
      if (((uint64_t *)From)[I])
        moveCount((uint64_t *)From + I, (uint64_t *)To + I);
  }

  From = __llvm_profile_begin_bitmap();
  To += lprofGetBitmapOffset();
  for (uint64_t I = 0; I != Header->NumBitmapBytes; ++I)
    if (From[I])
      __atomic_fetch_or(&To[I], From[I], __ATOMIC_RELAXED);
}

#endif // COMPILER_RT_PROFILE_LINUX
