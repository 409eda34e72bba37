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

#include "InstrProfiling.h"
#include "InstrProfilingImage.h"
#include "InstrProfilingPages.h"
#include "InstrProfilingSnapshot.h"
#include <stdlib.h>
#include <string.h>

COMPILER_RT_VISIBILITY char lprofGetInitialCounterByte(void) {
  return __llvm_profile_get_version() & VARIANT_MASK_BYTE_COVERAGE ? ~0 : 0;
}

COMPILER_RT_VISIBILITY uint64_t lprofGetBitmapOffset(void) {
  return lprofAlignTo(__llvm_profile_end_counters() -
                          __llvm_profile_begin_counters(),
                      sizeof(uint64_t));
}

static int isCount(ProfWord Word) {
  return Word.Offset < lprofGetBitmapOffset() && !lprofGetInitialCounterByte();
}

COMPILER_RT_VISIBILITY uint64_t lprofAddWord(uint64_t Stored, ProfWord Word) {
  if (isCount(Word))
    return Stored + Word.Change;
  return Word.Offset < lprofGetBitmapOffset() ? Stored & ~Word.Change
                                              : Stored | Word.Change;
}

typedef struct {
  ProfArray *Words;
  const char *Section;
  uint64_t SectionOffset;
  char Initial;
} Scan;

/// Lists the words that no longer consist of the initial byte.
static int scanPart(void *Context, size_t Begin, size_t Size) {
  enum { BlockWords = 8, BlockSize = BlockWords * sizeof(uint64_t) };
  const Scan *S = Context;
  const uint64_t Unchanged = S->Initial ? UINT64_MAX : 0;
  for (size_t At = Begin, End = Begin + Size; At < End; At += BlockSize) {
    uint64_t Block[BlockWords], Changes = 0;
    if (End - At >= BlockSize) {
      memcpy(Block, S->Section + At, BlockSize);
    } else {
      memset(Block, S->Initial, BlockSize);
      memcpy(Block, S->Section + At, End - At);
    }
    for (int I = 0; I != BlockWords; ++I)
      Changes |= Block[I] ^ Unchanged;
    for (int I = 0; Changes && I != BlockWords; ++I) {
      ProfWord Word = {S->SectionOffset + At + I * sizeof(uint64_t),
                       Block[I] ^ Unchanged};
      if (Word.Change && lprofAppend(S->Words, &Word, sizeof(Word)))
        return -1;
    }
  }
  return 0;
}

static int addWords(ProfArray *Sum, const ProfArray *Left,
                    const ProfArray *Right) {
  const ProfWord *L = (const ProfWord *)Left->Data;
  const ProfWord *R = (const ProfWord *)Right->Data;
  size_t NumLeft = Left->Size / sizeof(*L), NumRight = Right->Size / sizeof(*R);
  for (size_t I = 0, J = 0; I != NumLeft || J != NumRight;) {
    ProfWord Word =
        J == NumRight || (I != NumLeft && L[I].Offset <= R[J].Offset) ? L[I++]
                                                                      : R[J++];
    if (J != NumRight && R[J].Offset == Word.Offset)
      Word.Change += R[J++].Change;
    if (lprofAppend(Sum, &Word, sizeof(Word)))
      return -1;
  }
  return 0;
}

COMPILER_RT_VISIBILITY int lprofAddCounters(ProfArray *Words,
                                            const char *Counters) {
  size_t Size = __llvm_profile_end_counters() - __llvm_profile_begin_counters();
  ProfArray Old = *Words, New = {0};
  Scan S = {Old.Size ? &New : Words, Counters, 0, lprofGetInitialCounterByte()};
  // Counters of one byte need not start at a whole word of their page.
  int Result = S.Initial ? scanPart(&S, 0, Size)
                         : lprofVisitWrittenPages(Counters, Size, scanPart, &S);
  if (!Result && New.Size) {
    *Words = (ProfArray){0};
    Result = addWords(Words, &Old, &New);
    lprofFreeArray(&Old);
  }
  lprofFreeArray(&New);
  return Result;
}

static int scanSites(ProfArray *Values, const __llvm_profile_data *Data,
                     uint32_t Record) {
  ValueProfNode **List = Data->Values;
  for (uint16_t Kind = IPVK_First; List && Kind <= IPVK_Last; ++Kind)
    for (uint16_t Site = 0; Site != Data->NumValueSites[Kind]; ++Site)
      for (ValueProfNode *Node = *List++; Node; Node = Node->Next) {
        ProfValue V = {Record, Kind, Site, Node->Value, Node->Count};
        if (lprofAppend(Values, &V, sizeof(V)))
          return -1;
      }
  return 0;
}

/// Also lists the indices of the records that have value sites.
static int scanRecords(ProfSnapshot *Result, ProfArray *WithSites) {
  const __llvm_profile_data *Data = __llvm_profile_begin_data();
  uint32_t NumData =
      __llvm_profile_get_num_data(Data, __llvm_profile_end_data());
  uint64_t Hash = 0;
  for (uint32_t I = 0; I != NumData; ++I, ++Data) {
    // Hardware prefetchers stop at the end of each page.
    __builtin_prefetch((const void *)((uintptr_t)Data + 4096));
    Hash = lprofMix(Hash, Data->NameRef + Data->FuncHash);
    unsigned HasSites = 0;
    for (int Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
      HasSites |= Data->NumValueSites[Kind];
    if (HasSites && (lprofAppend(WithSites, &I, sizeof(I)) ||
                     scanSites(&Result->Values, Data, I)))
      return -1;
  }
  Result->LayoutHash = Hash;
  return 0;
}

static int compareValues(const void *Left, const void *Right) {
  uint64_t L = lprofGetSiteKey(Left), R = lprofGetSiteKey(Right);
  if (L == R) {
    L = ((const ProfValue *)Left)->Value;
    R = ((const ProfValue *)Right)->Value;
  }
  return (L > R) - (L < R);
}

/// Adds up equal neighbors, and numbers the functions as ProfValue describes.
static void finishValues(ProfArray *Values, const ProfArray *WithSites) {
  ProfValue *V = (ProfValue *)Values->Data;
  const uint32_t *Records = (const uint32_t *)WithSites->Data;
  size_t Size = 0, NumFunctions = WithSites->Size / sizeof(*Records);
  for (size_t I = 0, Function = 0; I != Values->Size / sizeof(*V); ++I) {
    while (Function != NumFunctions && Records[Function] < V[I].Function)
      ++Function;
    V[I].Function = Function;
    if (Size && !compareValues(&V[Size - 1], &V[I]))
      V[Size - 1].Count += V[I].Count;
    else
      V[Size++] = V[I];
  }
  Values->Size = Size * sizeof(*V);
}

COMPILER_RT_VISIBILITY const ProfExtraCounts *LprofExtraCounts;

COMPILER_RT_VISIBILITY int lprofTakeSnapshot(ProfSnapshot *Result) {
  if (lprofAddCounters(&Result->Words, __llvm_profile_begin_counters()) ||
      (LprofExtraCounts && LprofExtraCounts->AddTo(Result)))
    return -1;
  int NeedsSort = Result->Values.Size != 0;
  ProfArray WithSites = {0};
  Scan Bitmap = {&Result->Words, __llvm_profile_begin_bitmap(),
                 lprofGetBitmapOffset(), 0};
  int Failed =
      scanRecords(Result, &WithSites) ||
      scanPart(&Bitmap, 0, __llvm_profile_end_bitmap() - Bitmap.Section);
  if (NeedsSort && !Failed)
    Failed = lprofSort(&Result->Values, sizeof(ProfValue), compareValues);
  finishValues(&Result->Values, &WithSites);
  lprofFreeArray(&WithSites);
  return Failed ? -1 : 0;
}

static int subtractWords(ProfArray *Result, const ProfArray *Later,
                         const ProfArray *Earlier) {
  const ProfWord *New = (const ProfWord *)Later->Data;
  const ProfWord *Old = (const ProfWord *)Earlier->Data;
  size_t NumOld = Earlier->Size / sizeof(*Old);
  for (size_t I = 0, J = 0; I != Later->Size / sizeof(*New); ++I) {
    ProfWord Word = New[I];
    while (J != NumOld && Old[J].Offset < Word.Offset)
      ++J;
    uint64_t Before =
        J != NumOld && Old[J].Offset == Word.Offset ? Old[J].Change : 0;
    if (!isCount(Word))
      Word.Change &= ~Before;
    else
      // A race between threads can set a counter back.
      Word.Change -= Before < Word.Change ? Before : Word.Change;
    if (Word.Change && lprofAppend(Result, &Word, sizeof(Word)))
      return -1;
  }
  return 0;
}

/// Appends \p Values, sorted, to \p Sorted.
static int sortValues(ProfArray *Sorted, const ProfArray *Values) {
  if (lprofAppend(Sorted, Values->Data, Values->Size))
    return -1;
  return lprofSort(Sorted, sizeof(ProfValue), compareValues);
}

static int subtractValues(ProfArray *Result, const ProfArray *Later,
                          const ProfArray *Earlier) {
  const ProfValue *New = (const ProfValue *)Later->Data;
  ProfArray Sorted = {0};
  int Failed = sortValues(&Sorted, Earlier);
  for (size_t I = 0; !Failed && I != Later->Size / sizeof(*New); ++I) {
    ProfValue V = New[I];
    const ProfValue *Old =
        Sorted.Size ? bsearch(&V, Sorted.Data, Sorted.Size / sizeof(V),
                              sizeof(V), compareValues)
                    : NULL;
    if (Old)
      V.Count -= Old->Count < V.Count ? Old->Count : V.Count;
    Failed = V.Count && lprofAppend(Result, &V, sizeof(V));
  }
  lprofFreeArray(&Sorted);
  return Failed ? -1 : 0;
}

COMPILER_RT_VISIBILITY int lprofSubtractSnapshot(ProfSnapshot *Result,
                                                 const ProfSnapshot *Later,
                                                 const ProfSnapshot *Earlier) {
  Result->LayoutHash = Later->LayoutHash;
  if (subtractWords(&Result->Words, &Later->Words, &Earlier->Words))
    return -1;
  return subtractValues(&Result->Values, &Later->Values, &Earlier->Values);
}

COMPILER_RT_VISIBILITY int lprofIsEmptySnapshot(const ProfSnapshot *Snapshot) {
  const ProfValue *V = (const ProfValue *)Snapshot->Values.Data;
  for (size_t I = 0; I != Snapshot->Values.Size / sizeof(*V); ++I)
    if (V[I].Count)
      return 0;
  return !Snapshot->Words.Size;
}

COMPILER_RT_VISIBILITY void lprofFreeSnapshot(ProfSnapshot *Snapshot) {
  lprofFreeArray(&Snapshot->Words);
  lprofFreeArray(&Snapshot->Values);
}

#endif // COMPILER_RT_PROFILE_LINUX
