//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A snapshot lists what this module has counted, leaving out the zeros. It
/// holds still while other threads go on counting, it makes the rest of a save
/// cost what the program ran, and the difference of two is what happened in
/// between.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSNAPSHOT_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSNAPSHOT_H

#include "InstrProfilingArray.h"

/// Eight bytes of the counters or of the bitmap that have changed.
typedef struct ProfWord {
  /// From the start of the counters in a raw profile.
  uint64_t Offset;
  /// A count, or the bits that differ from their initial state.
  uint64_t Change;
} ProfWord;

/// One value of one value site.
typedef struct ProfValue {
  /// Among the functions that have value sites.
  uint32_t Function;
  uint16_t Kind;
  uint16_t Site;
  uint64_t Value;
  uint64_t Count;
} ProfValue;

/// All zeros is an empty snapshot.
typedef struct ProfSnapshot {
  /// ProfWords, by offset.
  ProfArray Words;
  /// ProfValues, by function, kind and site.
  ProfArray Values;
  /// Covers the names and hashes of the functions.
  uint64_t LayoutHash;
} ProfSnapshot;

/// Returns a number that orders the site of \p V among all sites.
static inline uint64_t lprofGetSiteKey(const ProfValue *V) {
  return (uint64_t)V->Function << 32 | (uint32_t)V->Kind << 16 | V->Site;
}

/// These two fill an empty \p Result, and return 0, or -1 with errno set.
int lprofTakeSnapshot(ProfSnapshot *Result);
int lprofSubtractSnapshot(ProfSnapshot *Result, const ProfSnapshot *Later,
                          const ProfSnapshot *Earlier);

/// A value that was seen only before a reset is listed, but does not count.
int lprofIsEmptySnapshot(const ProfSnapshot *Snapshot);

/// Adds a copy of the counters section to \p Words. Returns 0 or -1.
int lprofAddCounters(ProfArray *Words, const char *Counters);

/// Counts that are kept outside of the sections of the profile.
typedef struct ProfExtraCounts {
  /// Calls lprofAddCounters, and appends ProfValues in any order, with the
  /// index of the data record as the function. Returns 0, or -1 with errno set.
  int (*AddTo)(ProfSnapshot *Snapshot);
  void (*Reset)(void);
  /// Resets them in a child of fork.
  void (*StartChild)(void);
  /// Called after the module's last save. Unless \p IsUnused, the process may
  /// be ending instead, and other threads may still run the module's code.
  void (*Unload)(int IsUnused);
} ProfExtraCounts;

/// Null if there are none.
extern const ProfExtraCounts *LprofExtraCounts;

void lprofFreeSnapshot(ProfSnapshot *Snapshot);

/// Returns \p Stored, a word of a raw profile, with \p Word added to it.
uint64_t lprofAddWord(uint64_t Stored, ProfWord Word);

/// Returns what a byte of the counters holds before anything has run.
char lprofGetInitialCounterByte(void);

/// Returns the offset of the bitmap from the counters in a raw profile.
uint64_t lprofGetBitmapOffset(void);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSNAPSHOT_H
