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
#include <string.h>

static uint32_t captureHeader(ProfDataWriter *This, ProfDataIOVec *Vecs,
                              uint32_t NumVecs) {
  memcpy(This->WriterCtx, Vecs->Data, sizeof(__llvm_profile_header));
  return 1; // The header comes first, and nothing else is wanted.
}

static uint64_t pad(uint64_t Size) {
  return lprofAlignTo(Size, sizeof(uint64_t));
}

COMPILER_RT_VISIBILITY const ProfLayout *lprofGetLayout(void) {
  static ProfLayout L;
  if (L.Values)
    return &L;
  ProfDataWriter Writer = {captureHeader, &L.Header};
  lprofWriteData(&Writer, NULL, 0);
  L.Data = sizeof(L.Header) + L.Header.BinaryIdsSize;
  L.Counters = L.Data + L.Header.NumData * sizeof(__llvm_profile_data);
  L.Names = L.Counters + lprofGetBitmapOffset() + pad(L.Header.NumBitmapBytes);
  L.VTables = L.Names + pad(L.Header.NamesSize);
  L.VNames = L.VTables + L.Header.NumVTables * sizeof(VTableProfData);
  L.Values = L.VNames + pad(L.Header.VNamesSize);
  return &L;
}

static int writePadded(ProfDataWriter *Writer, const void *Data, size_t Size) {
  ProfDataIOVec Vecs[] = {{Data, 1, Size, 0}, {NULL, 1, pad(Size) - Size, 1}};
  return Writer->Write(Writer, Vecs, 2) ? -1 : 0;
}

/// Writes the counters or the bitmap. \p Next moves past their words.
static int writeWords(ProfDataWriter *Writer, uint64_t Offset, uint64_t Size,
                      char Initial, const ProfArray *Words, size_t *Next) {
  static uint64_t Chunk[8192];
  const ProfWord *Word = (const ProfWord *)Words->Data;
  for (uint64_t End = Offset + Size; Offset < End; Offset += sizeof(Chunk)) {
    Size = End - Offset < sizeof(Chunk) ? End - Offset : sizeof(Chunk);
    memset(Chunk, Initial, Size);
    for (; *Next != Words->Size / sizeof(*Word) &&
           Word[*Next].Offset < Offset + Size;
         ++*Next) {
      uint64_t *Stored = &Chunk[(Word[*Next].Offset - Offset) / sizeof(*Chunk)];
      *Stored = lprofAddWord(*Stored, Word[*Next]);
    }
    if (writePadded(Writer, Chunk, Size))
      return -1;
  }
  return 0;
}

COMPILER_RT_VISIBILITY int lprofWriteSections(ProfDataWriter *Writer,
                                              const ProfSnapshot *Snapshot) {
  const ProfLayout *L = lprofGetLayout();
  lprofResolveAddresses();
  size_t Next = 0;
  int Failed =
      __llvm_write_binary_ids(Writer) < 0 ||
      writePadded(Writer, __llvm_profile_begin_data(), L->Counters - L->Data) ||
      writeWords(Writer, 0,
                 L->Header.NumCounters * __llvm_profile_counter_entry_size(),
                 lprofGetInitialCounterByte(), &Snapshot->Words, &Next) ||
      writeWords(Writer, lprofGetBitmapOffset(), L->Header.NumBitmapBytes, 0,
                 &Snapshot->Words, &Next) ||
      writePadded(Writer, __llvm_profile_begin_names(), L->Header.NamesSize) ||
      writePadded(Writer, __llvm_profile_begin_vtables(),
                  L->VNames - L->VTables) ||
      writePadded(Writer, __llvm_profile_begin_vtabnames(),
                  L->Header.VNamesSize);
  return Failed ? -1 : 0;
}

COMPILER_RT_VISIBILITY int lprofIsOwnHeader(const char *Profile,
                                            uint64_t Size) {
  const ProfLayout *L = lprofGetLayout();
  if (Size < L->Values)
    return 0;
  static __llvm_profile_header Header;
  memcpy(&Header, Profile, sizeof(Header));
  uint64_t Padding = Header.PaddingBytesBeforeCounters;
  Header.PaddingBytesBeforeCounters = 0;
  Header.NamesDelta = L->Header.NamesDelta;
  // Without a bitmap or records, this is an address.
  if (!Header.NumBitmapBytes || !Header.NumData)
    Header.BitmapDelta = L->Header.BitmapDelta;
  return !memcmp(&Header, &L->Header, sizeof(Header)) &&
         Padding == pad(Padding) && Padding <= Size - L->Values;
}

COMPILER_RT_VISIBILITY uintptr_t lprofGetSlide(const char *Profile) {
  return lprofGetLayout()->Header.NamesDelta -
         ((const __llvm_profile_header *)Profile)->NamesDelta;
}

static int isEqual(const void *Stored, const void *Own, size_t Size) {
  return !Size || !memcmp(Stored, Own, Size);
}

static uint32_t compareWriter(ProfDataWriter *This, ProfDataIOVec *Vecs,
                              uint32_t NumVecs) {
  for (uint32_t I = 0; I != NumVecs; ++I) {
    size_t Size = Vecs[I].ElmSize * Vecs[I].NumElm;
    if (Vecs[I].Data && !isEqual(This->WriterCtx, Vecs[I].Data, Size))
      return 1;
    This->WriterCtx = (char *)This->WriterCtx + Size;
  }
  return 0;
}

typedef struct {
  ProfRange Image;
  uintptr_t Slide;
  int IsExecutable;
} AddressCheck;

static int isPossibleAddress(const AddressCheck *Check, const void *Stored,
                             const void *Own) {
  uintptr_t Moved = (uintptr_t)Stored + Check->Slide;
  if (Moved == (uintptr_t)Own || !lprofInRange(Check->Image, (uintptr_t)Own))
    return 1;
  // Another module may have preempted a library's symbol in that run.
  return !Check->IsExecutable && !lprofInRange(Check->Image, Moved);
}

static int isOwnRecord(const __llvm_profile_data *Stored,
                       const __llvm_profile_data *Own) {
  return Stored->NameRef == Own->NameRef && Stored->FuncHash == Own->FuncHash &&
         Stored->CounterPtr == Own->CounterPtr &&
         Stored->BitmapPtr == Own->BitmapPtr &&
         Stored->NumCounters == Own->NumCounters &&
         Stored->NumBitmapBytes == Own->NumBitmapBytes &&
         isEqual(Stored->NumValueSites, Own->NumValueSites,
                 sizeof(Own->NumValueSites));
}

/// No program runs long enough to reach the top byte of a counter, and
/// llvm-profdata refuses a profile in which one has.
static int hasPossibleCounts(const uint64_t *Counters, uint64_t NumCounters) {
  uint64_t Bits = 0;
  for (uint64_t I = 0; I != NumCounters; ++I)
    Bits |= Counters[I];
  return !(Bits >> 56);
}

COMPILER_RT_VISIBILITY int lprofHasOwnSections(const char *Profile) {
  const ProfLayout *L = lprofGetLayout();
  lprofResolveAddresses();
  AddressCheck Check = {lprofGetImageRange(), lprofGetSlide(Profile),
                        lprofIsExecutable()};
  ProfDataWriter Comparer = {compareWriter,
                             (void *)((uintptr_t)Profile + sizeof(L->Header))};
  if (Check.Slide % getpagesize() || __llvm_write_binary_ids(&Comparer) < 0 ||
      Comparer.WriterCtx != Profile + L->Data)
    return 0;

  const __llvm_profile_data *Stored = (const void *)(Profile + L->Data);
  const __llvm_profile_data *Own = __llvm_profile_begin_data();
  for (uint64_t I = 0; I != L->Header.NumData; ++I)
    if (!isOwnRecord(&Stored[I], &Own[I]) ||
        !isPossibleAddress(&Check, Stored[I].FunctionPointer,
                           Own[I].FunctionPointer))
      return 0;

  Profile +=
      ((const __llvm_profile_header *)Profile)->PaddingBytesBeforeCounters;
  const VTableProfData *Table = (const void *)(Profile + L->VTables);
  const VTableProfData *OwnTable = __llvm_profile_begin_vtables();
  for (uint64_t I = 0; I != L->Header.NumVTables; ++I)
    if (Table[I].VTableNameHash != OwnTable[I].VTableNameHash ||
        Table[I].VTableSize != OwnTable[I].VTableSize ||
        !isPossibleAddress(&Check, Table[I].VTablePointer,
                           OwnTable[I].VTablePointer))
      return 0;

  return isEqual(Profile + L->Names, __llvm_profile_begin_names(),
                 L->Header.NamesSize) &&
         isEqual(Profile + L->VNames, __llvm_profile_begin_vtabnames(),
                 L->Header.VNamesSize) &&
         (lprofGetInitialCounterByte() ||
          hasPossibleCounts((const void *)(Profile + L->Counters),
                            L->Header.NumCounters));
}

#endif // COMPILER_RT_PROFILE_LINUX
