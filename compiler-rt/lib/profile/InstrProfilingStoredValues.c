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

#include "InstrProfilingImage.h"
#include "InstrProfilingLayout.h"
#include "InstrProfilingStoredSite.h"
#include "InstrProfilingStoredValues.h"
#include <stdlib.h>
#include <string.h>

static uint64_t countValues(const ValueProfRecord *Record) {
  const uint8_t *Counts = Record->SiteCountArray;
  uint64_t Total = 0;
  for (uint32_t Site = 0; Site != Record->NumValueSites; ++Site)
    Total += Counts[Site];
  return Total;
}

/// Returns the size of one function's value data, or -1.
static int64_t checkFunction(const __llvm_profile_data *Data,
                             const char *Stored, uint64_t Limit) {
  uint64_t Size = sizeof(ValueProfData);
  uint32_t NumKinds = 0;
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    uint32_t NumSites = Data->NumValueSites[Kind];
    if (!NumSites)
      continue;
    ++NumKinds;
    const ValueProfRecord *Record = (const void *)(Stored + Size);
    Size += getValueProfRecordHeaderSize(NumSites);
    if (Size > Limit || Record->Kind != Kind ||
        Record->NumValueSites != NumSites)
      return -1;
    Size += countValues(Record) * sizeof(InstrProfValueData);
  }
  if (!NumKinds)
    return 0;
  const ValueProfData *Header = (const void *)Stored;
  return Size <= Limit && Header->TotalSize == Size &&
                 Header->NumValueKinds == NumKinds
             ? (int64_t)Size
             : -1;
}

COMPILER_RT_VISIBILITY int64_t lprofCheckValues(const char *Stored,
                                                uint64_t Limit) {
  uint64_t Total = 0;
  for (const __llvm_profile_data *Data = __llvm_profile_begin_data(),
                                 *End = __llvm_profile_end_data();
       Data < End; ++Data) {
    int64_t Size = checkFunction(Data, Stored + Total, Limit - Total);
    if (Size < 0)
      return -1;
    Total += Size;
  }
  return Total;
}

/// A function or vtable that did not move with the rest of the module, because
/// its definition is another module's.
typedef struct {
  ProfRange Now;
  uintptr_t Stored;
} Stray;

static int compareStrays(const void *Left, const void *Right) {
  uintptr_t L = ((const Stray *)Left)->Now.Begin;
  uintptr_t R = ((const Stray *)Right)->Now.Begin;
  return (L > R) - (L < R);
}

static int compareToStray(const void *Address, const void *Element) {
  ProfRange Range = ((const Stray *)Element)->Now;
  uint64_t Value = *(const uint64_t *)Address;
  return lprofInRange(Range, Value) ? 0 : Value < Range.Begin ? -1 : 1;
}

static int findStrays(ProfArray *Strays, const char *Profile,
                      int WithFunctions) {
  const ProfLayout *L = lprofGetLayout();
  ProfRange Image = lprofGetImageRange();
  const __llvm_profile_data *Stored = (const void *)(Profile + L->Data);
  const __llvm_profile_data *Own = __llvm_profile_begin_data();
  for (uint64_t I = 0; WithFunctions && I != L->Header.NumData; ++I) {
    Stray S = {{(uintptr_t)Own[I].FunctionPointer, 1}, 0};
    if (!S.Now.Begin || lprofIsUnresolved(S.Now.Begin) ||
        lprofInRange(Image, S.Now.Begin))
      continue;
    S.Stored = (uintptr_t)Stored[I].FunctionPointer;
    if (lprofAppend(Strays, &S, sizeof(S)))
      return -1;
  }

  const VTableProfData *Table = (const void *)(Profile + L->VTables);
  const VTableProfData *OwnTable = __llvm_profile_begin_vtables();
  for (uint64_t I = 0; I != L->Header.NumVTables; ++I) {
    Stray S = {{(uintptr_t)OwnTable[I].VTablePointer, OwnTable[I].VTableSize},
               (uintptr_t)Table[I].VTablePointer};
    int Slid = lprofInRange(Image, S.Now.Begin) &&
               S.Now.Begin - S.Stored == lprofGetSlide(Profile);
    if (S.Now.Begin && !Slid && lprofAppend(Strays, &S, sizeof(S)))
      return -1;
  }
  return lprofSort(Strays, sizeof(Stray), compareStrays);
}

COMPILER_RT_VISIBILITY int lprofRelocateValues(ProfArray *Values,
                                               const char *Profile) {
  ProfValue *V = (ProfValue *)Values->Data;
  size_t NumValues = Values->Size / sizeof(*V);
  ProfRange Image = lprofGetImageRange();
  int CallsOut = 0;
  for (size_t I = 0; I != NumValues; ++I)
    CallsOut |= V[I].Kind == IPVK_IndirectCallTarget &&
                !lprofInRange(Image, V[I].Value);

  ProfArray Strays = {0};
  int Result = findStrays(&Strays, Profile, CallsOut);
  for (size_t I = 0; !Result && I != NumValues; ++I) {
    if (V[I].Kind == IPVK_MemOPSize)
      continue;
    const Stray *S = Strays.Size ? bsearch(&V[I].Value, Strays.Data,
                                           Strays.Size / sizeof(Stray),
                                           sizeof(Stray), compareToStray)
                                 : NULL;
    if (S)
      V[I].Value = V[I].Value - S->Now.Begin + S->Stored;
    else if (lprofInRange(Image, V[I].Value))
      V[I].Value = (uintptr_t)(V[I].Value - lprofGetSlide(Profile));
    else
      // The profile has no name for it. Its offset in a page is the same in
      // every run, mostly tells it from others, and is no function's address.
      V[I].Value %= 4096;
  }
  lprofFreeArray(&Strays);
  return Result;
}

/// The values that are still to be added.
typedef struct {
  const ProfValue *Next;
  const ProfValue *End;
} Pending;

static void addPending(ProfSite *S, const ProfValue *Here, Pending *P) {
  const ProfValue *Begin = P->Next;
  while (P->Next != P->End && lprofGetSiteKey(P->Next) == lprofGetSiteKey(Here))
    ++P->Next;
  if (P->Next != Begin)
    lprofAddToSite(S, Begin, P->Next);
}

/// Returns the end of \p Record, or null.
static const char *addToKind(ProfArray *Result, const ValueProfRecord *Record,
                             uint32_t Function, Pending *P) {
  static ProfSite S;
  uint32_t HeaderSize = getValueProfRecordHeaderSize(Record->NumValueSites);
  size_t CountsAt = Result->Size + offsetof(ValueProfRecord, SiteCountArray);
  if (lprofAppend(Result, Record, HeaderSize))
    return NULL;
  const char *Stored = (const char *)Record + HeaderSize;
  for (uint32_t I = 0; I != Record->NumValueSites; ++I) {
    S.Size = (uint8_t)Result->Data[CountsAt + I];
    memcpy(S.Values, Stored, S.Size * sizeof(*S.Values));
    Stored += S.Size * sizeof(*S.Values);
    ProfValue Here = {Function, Record->Kind, I, 0, 0};
    addPending(&S, &Here, P);
    Result->Data[CountsAt + I] = S.Size;
    if (lprofAppend(Result, S.Values, S.Size * sizeof(*S.Values)))
      return NULL;
  }
  return Stored;
}

static int addToFunction(ProfArray *Result, const char *Stored,
                         uint32_t Function, Pending *P) {
  size_t HeaderAt = Result->Size;
  uint32_t NumKinds = ((const ValueProfData *)Stored)->NumValueKinds;
  if (lprofAppend(Result, Stored, sizeof(ValueProfData)))
    return -1;
  for (Stored += sizeof(ValueProfData); NumKinds; --NumKinds)
    if (!(Stored = addToKind(Result, (const void *)Stored, Function, P)))
      return -1;
  ((ValueProfData *)(Result->Data + HeaderAt))->TotalSize =
      Result->Size - HeaderAt;
  return 0;
}

COMPILER_RT_VISIBILITY int lprofAddValues(ProfArray *Result, const char *Stored,
                                          uint64_t StoredSize,
                                          const ProfArray *Values) {
  const ProfValue *First = (const ProfValue *)Values->Data;
  Pending P = {First, First ? First + Values->Size / sizeof(*First) : NULL};
  uint64_t Copied = 0, At = 0;
  for (uint32_t Function = 0; P.Next != P.End && At != StoredSize; ++Function) {
    uint32_t Size = ((const ValueProfData *)(Stored + At))->TotalSize;
    if (P.Next->Function == Function) {
      if (lprofAppend(Result, Stored + Copied, At - Copied) ||
          addToFunction(Result, Stored + At, Function, &P))
        return -1;
      Copied = At + Size;
    }
    At += Size;
  }
  return StoredSize ? lprofAppend(Result, Stored + Copied, StoredSize - Copied)
                    : 0;
}

static uint32_t arrayWriter(ProfDataWriter *This, ProfDataIOVec *Vecs,
                            uint32_t NumVecs) {
  for (uint32_t I = 0; I != NumVecs; ++I)
    if (lprofAppend(This->WriterCtx, Vecs[I].Data,
                    Vecs[I].ElmSize * Vecs[I].NumElm))
      return 1;
  return 0;
}

COMPILER_RT_VISIBILITY int lprofSerializeValues(ProfArray *Result,
                                                const ProfArray *Values) {
  ProfArray Empty = {0};
  ProfDataWriter Writer = {arrayWriter, &Empty};
  int Failed = lprofWriteEmptyValues(&Writer, __llvm_profile_begin_data(),
                                     __llvm_profile_end_data()) ||
               lprofAddValues(Result, Empty.Data, Empty.Size, Values);
  lprofFreeArray(&Empty);
  return Failed ? -1 : 0;
}

#endif // COMPILER_RT_PROFILE_LINUX
