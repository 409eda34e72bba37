//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The hash tables in which instrumented code counts the values of its sites.
///
/// An entry never moves and never changes its key. A table that is outgrown
/// keeps its counts, and an empty larger one takes its place at the site. So
/// nothing is ever dropped, and threads, signal handlers and a save can all use
/// the tables at once, without a lock.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGVALUETABLES_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGVALUETABLES_H

#include "InstrProfiling.h"
#include "InstrProfilingArray.h"

/// The tables of one set of sites. All zeros is an empty store.
typedef struct ProfValueStore {
  struct ProfValueTable *Tables;
  struct ProfValueChunk *Chunks;
} ProfValueStore;

typedef struct ProfValueSite {
  /// The word through which instrumented code finds the table.
  uintptr_t *Word;
  const __llvm_profile_data *Data;
  uint32_t Index;
} ProfValueSite;

void lprofCountValue(ProfValueStore *Store, ProfValueSite Site, uint64_t Key,
                     uint64_t Count);

/// Appends ProfValues as ProfExtraCounts describes. Returns 0 or -1.
int lprofListValues(const ProfValueStore *Store, ProfArray *Values);

void lprofResetValues(ProfValueStore *Store);

/// Adds \p From to \p To, whose sites lie \p Distance bytes above its own.
void lprofAddValueStore(ProfValueStore *To, const ProfValueStore *From,
                        intptr_t Distance);

/// Forgets the tables and frees their pages, but not their addresses. Code that
/// is counting in them comes to no harm.
void lprofReleaseValues(ProfValueStore *Store);

/// Nothing may use the store's sites afterward.
void lprofFreeValueStore(ProfValueStore *Store);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGVALUETABLES_H
