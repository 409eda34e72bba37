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

#include "InstrProfilingPages.h"
#include "InstrProfilingRawMemory.h"
#include "InstrProfilingShards.h"
#include <string.h>

// Being among the sites, each shard has one of these at its own bias.
COMPILER_RT_VISIBILITY
ProfShard LprofFirstShard COMPILER_RT_SECTION("__llvm_prf_sites");

// NOLINTBEGIN(readability-identifier-naming)
COMPILER_RT_VISIBILITY extern char __start___llvm_prf_sites[];
COMPILER_RT_VISIBILITY extern char __stop___llvm_prf_sites[];
// NOLINTEND(readability-identifier-naming)

static size_t getCountersSize(void) {
  return __llvm_profile_end_counters() - __llvm_profile_begin_counters();
}

/// Returns the start of the pages that hold both sections.
static uintptr_t getSpan(size_t *Size) {
  uintptr_t Begin = (uintptr_t)__start___llvm_prf_sites;
  uintptr_t End = (uintptr_t)__stop___llvm_prf_sites;
  uintptr_t Counters = (uintptr_t)__llvm_profile_begin_counters();
  if (getCountersSize() && Counters < Begin)
    Begin = Counters;
  if (getCountersSize() && Counters >= End)
    End = Counters + getCountersSize();
  Begin -= Begin % getpagesize();
  *Size = End - Begin;
  return Begin;
}

COMPILER_RT_VISIBILITY ProfShard *lprofAddShard(void) {
  size_t Size;
  uintptr_t Begin = getSpan(&Size);
  void *Copy = lprofMapRaw(Size);
  if (!Copy)
    return NULL;
  ProfShard *Shard = lprofGetShard((uintptr_t)Copy - Begin);
  Shard->Bias = (uintptr_t)Copy - Begin;
  Shard->Next = LprofFirstShard.Next;
  LprofFirstShard.Next = Shard;
  return Shard;
}

COMPILER_RT_VISIBILITY void lprofRemoveShard(ProfShard *Shard) {
  ProfShard *Previous = &LprofFirstShard;
  while (Previous->Next != Shard)
    Previous = Previous->Next;
  Previous->Next = Shard->Next;
  lprofFreeValueStore(&Shard->Values);
  size_t Size;
  uintptr_t Begin = getSpan(&Size);
  lprofUnmapRaw((void *)(Begin + Shard->Bias), Size);
}

typedef struct {
  char *To;
  const char *From;
} Addition;

static int addPart(void *Context, size_t Offset, size_t Size) {
  const Addition *A = Context;
  for (size_t At = Offset; At + sizeof(uint64_t) <= Offset + Size;
       At += sizeof(uint64_t)) {
    uint64_t Count = *(const uint64_t *)(A->From + At), Sum;
    if (!Count)
      continue;
    memcpy(&Sum, A->To + At, sizeof(Sum));
    Sum += Count;
    memcpy(A->To + At, &Sum, sizeof(Sum));
  }
  return 0;
}

COMPILER_RT_VISIBILITY void lprofAddShardCounters(char *Counters,
                                                  const ProfShard *Shard) {
  Addition A = {Counters, lprofGetCounters(Shard)};
  if (__llvm_profile_counter_entry_size() == sizeof(uint64_t))
    lprofVisitWrittenPages(A.From, getCountersSize(), addPart, &A);
}

COMPILER_RT_VISIBILITY void lprofResetShard(ProfShard *Shard) {
  if (Shard->Bias)
    lprofZeroPages(lprofGetCounters(Shard), getCountersSize());
  lprofResetValues(&Shard->Values);
}

#endif // COMPILER_RT_PROFILE_LINUX
