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

enum { Capacity = INSTR_PROF_MAX_NUM_VAL_PER_SITE, None = Capacity };
enum { FilterBits = 4096 };

typedef struct {
  ProfSite *Site;
  /// A run can have thousands of values. This rules out most without a search.
  uint64_t Filter[FilterBits / 64];
  char IsHot[Capacity + 1];
  /// Once the site is full: the entry of the value 0, and the next to go.
  uint32_t Rest;
  uint32_t Rarest;
} Adder;

static uint32_t getFilterBit(uint64_t Value) {
  return (Value ^ Value >> 4) % FilterBits;
}

static void setEntry(Adder *A, uint32_t I, InstrProfValueData Entry) {
  uint32_t Bit = getFilterBit(Entry.Value);
  A->Filter[Bit / 64] |= 1ULL << Bit % 64;
  A->Site->Values[I] = Entry;
}

static uint32_t find(const Adder *A, uint64_t Value) {
  uint32_t Bit = getFilterBit(Value);
  if (A->Filter[Bit / 64] >> Bit % 64 & 1)
    for (uint32_t I = 0; I != A->Site->Size; ++I)
      if (A->Site->Values[I].Value == Value)
        return I;
  return None;
}

/// Fewer than half of the entries can be hot, so there is one.
static uint32_t findRarest(const Adder *A) {
  const InstrProfValueData *Values = A->Site->Values;
  uint32_t Rarest = None;
  for (uint32_t I = 0; I != Capacity; ++I)
    if (!A->IsHot[I] && Values[I].Value &&
        (Rarest == None || Values[I].Count < Values[Rarest].Count))
      Rarest = I;
  return Rarest;
}

static void addToFullSite(Adder *A, InstrProfValueData New, int IsHot) {
  InstrProfValueData *Values = A->Site->Values;
  if (A->Rest == None && (A->Rest = find(A, 0)) == None) {
    A->Rest = findRarest(A);
    setEntry(A, A->Rest, (InstrProfValueData){0, Values[A->Rest].Count});
  }
  if (A->Rarest == None)
    A->Rarest = findRarest(A);
  // A damaged file can have nothing but zeros.
  if (A->Rarest != None && New.Value &&
      (IsHot || Values[A->Rarest].Count < New.Count)) {
    InstrProfValueData Old = Values[A->Rarest];
    setEntry(A, A->Rarest, New);
    A->IsHot[A->Rarest] = IsHot;
    A->Rarest = None;
    New = Old;
  }
  Values[A->Rest].Count += New.Count;
}

COMPILER_RT_VISIBILITY void
lprofAddToSite(ProfSite *Site, const ProfValue *Begin, const ProfValue *End) {
  Adder A = {.Site = Site, .Rest = None, .Rarest = None};
  for (uint32_t I = 0; I != Site->Size; ++I)
    setEntry(&A, I, Site->Values[I]);
  uint64_t Total = 0;
  for (const ProfValue *V = Begin; V != End; ++V)
    Total += V->Count;
  // Protect the hot values that have a place before any is displaced.
  for (const ProfValue *V = Begin; V != End; ++V)
    if (V->Count > Total / 128)
      A.IsHot[find(&A, V->Value)] = 1;

  for (const ProfValue *V = Begin; V != End; ++V) {
    InstrProfValueData New = {V->Value, V->Count};
    int IsHot = V->Count > Total / 128;
    uint32_t I = find(&A, V->Value);
    if (I != None) {
      Site->Values[I].Count += New.Count;
      if (I == A.Rarest)
        A.Rarest = None;
    } else if (Site->Size != Capacity) {
      A.IsHot[Site->Size] = IsHot;
      setEntry(&A, Site->Size++, New);
    } else {
      addToFullSite(&A, New, IsHot);
    }
  }
}

#endif // COMPILER_RT_PROFILE_LINUX
