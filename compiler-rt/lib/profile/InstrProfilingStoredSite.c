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

#include "InstrProfilingStoredSite.h"

enum { Capacity = INSTR_PROF_MAX_NUM_VAL_PER_SITE };

static uint32_t find(const ProfSite *Site, uint64_t Value) {
  uint32_t I = 0;
  while (I != Site->Size && Site->Values[I].Value != Value)
    ++I;
  return I;
}

static uint32_t findRarest(const ProfSite *Site, const char *IsHot) {
  uint32_t Rarest = Capacity;
  for (uint32_t I = 0; I != Site->Size; ++I)
    if (!IsHot[I] && Site->Values[I].Value &&
        (Rarest == Capacity ||
         Site->Values[I].Count < Site->Values[Rarest].Count))
      Rarest = I;
  return Rarest;
}

static void addToFullSite(ProfSite *Site, char *IsHot, InstrProfValueData New,
                          int NewIsHot) {
  uint32_t Rest = find(Site, 0);
  if (Rest == Capacity) {
    // Fewer than half of the entries can be hot, so there is one.
    Rest = findRarest(Site, IsHot);
    Site->Values[Rest].Value = 0;
  }
  uint32_t Rarest = findRarest(Site, IsHot);
  if (Rarest != Capacity && New.Value &&
      (NewIsHot || Site->Values[Rarest].Count < New.Count)) {
    InstrProfValueData Old = Site->Values[Rarest];
    Site->Values[Rarest] = New;
    IsHot[Rarest] = NewIsHot;
    New = Old;
  }
  Site->Values[Rest].Count += New.Count;
}

COMPILER_RT_VISIBILITY void
lprofAddToSite(ProfSite *Site, const ProfValue *Begin, const ProfValue *End) {
  uint64_t Total = 0;
  for (const ProfValue *V = Begin; V != End; ++V)
    Total += V->Count;

  // Protect the hot values that have a place before any is displaced.
  char IsHot[Capacity + 1] = {0};
  for (const ProfValue *V = Begin; V != End; ++V)
    if (V->Count > Total / 128)
      IsHot[find(Site, V->Value)] = 1;

  for (const ProfValue *V = Begin; V != End; ++V) {
    InstrProfValueData New = {V->Value, V->Count};
    int NewIsHot = V->Count > Total / 128;
    uint32_t I = find(Site, V->Value);
    if (I != Site->Size) {
      Site->Values[I].Count += New.Count;
    } else if (I != Capacity) {
      Site->Values[Site->Size++] = New;
      IsHot[I] = NewIsHot;
    } else {
      addToFullSite(Site, IsHot, New, NewIsHot);
    }
  }
}

#endif // COMPILER_RT_PROFILE_LINUX
