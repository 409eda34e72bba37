//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A shard is a copy of the counters and the value sites, for one thread at a
/// time.
///
/// It is one mapping, laid out like the sections, and its bias is the distance
/// from them. Only the pages that are counted in take memory. The sections
/// themselves are the first shard, with a bias of zero.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSHARDS_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSHARDS_H

#include "InstrProfilingValueTables.h"

/// An entry of the table in which instrumented code looks for its thread.
typedef struct ProfThreadSlot {
  uintptr_t Thread;
  intptr_t BiasPlusOne;
} ProfThreadSlot;

typedef struct ProfShard {
  struct ProfShard *Next;
  intptr_t Bias;
  /// The thread pointer of the owner, or zero.
  uintptr_t Owner;
  /// Its pthread_t, which is an address beside its stack.
  uintptr_t OwnerHandle;
  /// Where the owner keeps the bias. Either may be null.
  ProfThreadSlot *Slot;
  intptr_t *Cache;
  int IsBeingRegistered;
  ProfValueStore Values;
} ProfShard;

/// The head of the list of all shards.
COMPILER_RT_VISIBILITY extern ProfShard LprofFirstShard;

static inline ProfShard *lprofGetShard(intptr_t Bias) {
  return (ProfShard *)((uintptr_t)&LprofFirstShard + Bias);
}

static inline char *lprofGetCounters(const ProfShard *Shard) {
  return (char *)((uintptr_t)__llvm_profile_begin_counters() + Shard->Bias);
}

/// Adds an empty shard to the list. Returns null if memory has run out.
ProfShard *lprofAddShard(void);

/// Takes a shard other than the first off the list, and drops its counts.
void lprofRemoveShard(ProfShard *Shard);

/// Adds the counters of \p Shard to a copy of the section, which need not be
/// aligned.
void lprofAddShardCounters(char *Counters, const ProfShard *Shard);

/// Leaves the first shard's counters to lprofResetModule.
void lprofResetShard(ProfShard *Shard);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSHARDS_H
