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

#include "InstrProfilingRawMemory.h"
#include "InstrProfilingSnapshot.h"
#include "InstrProfilingValueTables.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

// From Mask on, the layout has to match LLVM's InstrProfValueSites.cpp.

typedef struct {
  /// Zero if the entry is free.
  COMPILER_RT_ALIGNAS(8) uint64_t Key;
  uint64_t Count;
} Entry;

typedef struct ProfValueTable {
  struct ProfValueTable *Next;
  ProfValueSite Site;
  /// Selects the bits of a key that are the offset of its first entry.
  COMPILER_RT_ALIGNAS(16) uint64_t Mask;
  uint64_t Unused;
  Entry Entries[];
} Table;

/// The key of a size has the size above these bits.
enum { SizeShift = 16 };

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage)
COMPILER_RT_VISIBILITY uint64_t __llvm_profile_empty_table[4];

/// Up to this size, a table is outgrown as soon as two keys want one entry.
/// Beyond it, the later key takes one of the next, and costs a call each time.
enum { MinEntries = 4, MaxDirectEntries = 256, MaxProbes = 16 };

typedef struct ProfValueChunk {
  struct ProfValueChunk *Next;
  size_t Size;
  size_t Used;
} Chunk;

enum { MinChunkSize = 64 * 1024 };

#define LOAD(Place) __atomic_load_n(&(Place), __ATOMIC_ACQUIRE)

// A target without 64-bit atomics does not call the tables atomically either.
#if __GCC_ATOMIC_LLONG_LOCK_FREE == 2
static void add(uint64_t *Count, uint64_t Amount) {
  __atomic_fetch_add(Count, Amount, __ATOMIC_RELAXED);
}
#else
static void add(uint64_t *Count, uint64_t Amount) { *Count += Amount; }
#endif

/// Returns true if \p E has the key now.
static int claim(Entry *E, uint64_t Key) {
  // A key is an address or less, so it fits the word that holds the low bits.
  uintptr_t *Word = (uintptr_t *)&E->Key;
  if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
    Word += sizeof(E->Key) / sizeof(*Word) - 1;
  uintptr_t Old = LOAD(*Word);
  if (!Old)
    Old = __sync_val_compare_and_swap(Word, 0, (uintptr_t)Key);
  return !Old || Old == Key;
}

static void *allocate(ProfValueStore *Store, size_t Size) {
  const size_t Start = lprofAlignTo(sizeof(Chunk), sizeof(Entry));
  Chunk *C = LOAD(Store->Chunks);
  size_t At = C ? __sync_fetch_and_add(&C->Used, Size) : 0;
  if (C && At + Size <= C->Size)
    return (char *)C + At;

  int Error = errno;
  size_t ChunkSize = lprofAlignTo(Start + Size, MinChunkSize);
  C = lprofMapRaw(ChunkSize);
  static int HasWarned;
  if (!C && !__sync_lock_test_and_set(&HasWarned, 1))
    PROF_WARN("Unable to track new values: %s\n", strerror(errno));
  errno = Error;
  if (!C)
    return NULL;
  C->Size = ChunkSize;
  C->Used = Start + Size;
  do
    C->Next = LOAD(Store->Chunks);
  while (!__sync_bool_compare_and_swap(&Store->Chunks, C->Next, C));
  return (char *)C + Start;
}

static size_t getNumEntries(const Table *T) {
  return T->Mask / sizeof(Entry) + 1;
}

static Table *addTable(ProfValueStore *Store, ProfValueSite Site,
                       size_t NumEntries) {
  Table *T = allocate(Store, sizeof(Table) + NumEntries * sizeof(Entry));
  if (!T)
    return NULL;
  T->Site = Site;
  T->Mask = (NumEntries - 1) * sizeof(Entry);
  do
    T->Next = LOAD(Store->Tables);
  while (!__sync_bool_compare_and_swap(&Store->Tables, T->Next, T));
  return T;
}

static Entry *findEntry(Table *T, uint64_t Key) {
  size_t Last = getNumEntries(T) - 1, I = Key / sizeof(Entry);
  // Keys that differ only outside of the mask must not follow the same path.
  size_t Step = Key * 0x9e3779b97f4a7c15 >> 32 | 1;
  for (int Probes = Last + 1 < MaxDirectEntries ? 1 : MaxProbes; Probes;
       --Probes, I += Step)
    if (claim(&T->Entries[I & Last], Key))
      return &T->Entries[I & Last];
  return NULL;
}

COMPILER_RT_VISIBILITY void lprofCountValue(ProfValueStore *Store,
                                            ProfValueSite Site, uint64_t Key,
                                            uint64_t Count) {
  const uintptr_t Origin =
      (uintptr_t)__llvm_profile_empty_table - offsetof(Table, Mask);
  while (Key) {
    uintptr_t Word = LOAD(*Site.Word);
    Table *T = Word ? (Table *)(Origin + Word) : NULL;
    Entry *E = T ? findEntry(T, Key) : NULL;
    if (E) {
      add(&E->Count, Count);
      return;
    }
    if (!(T = addTable(Store, Site, T ? 2 * getNumEntries(T) : MinEntries)))
      return;
    // If another thread was first, its table serves as well.
    __sync_bool_compare_and_swap(Site.Word, Word, (uintptr_t)T - Origin);
  }
}

COMPILER_RT_VISIBILITY int lprofListValues(const ProfValueStore *Store,
                                           ProfArray *Values) {
  for (const Table *T = LOAD(Store->Tables); T; T = T->Next) {
    const __llvm_profile_data *Data = T->Site.Data;
    uint32_t Site = T->Site.Index, Kind = IPVK_First;
    while (Kind <= IPVK_Last && Site >= Data->NumValueSites[Kind])
      Site -= Data->NumValueSites[Kind++];
    // The linker may have taken the record from an object with fewer sites.
    if (Kind > IPVK_Last)
      continue;
    for (const Entry *E = T->Entries; E != T->Entries + getNumEntries(T); ++E) {
      ProfValue V = {Data - __llvm_profile_begin_data(), Kind, Site, 0,
                     E->Count};
      // The key is there before the count.
      __atomic_thread_fence(__ATOMIC_ACQUIRE);
      V.Value = Kind == IPVK_MemOPSize ? E->Key >> SizeShift : E->Key;
      if (V.Count && lprofAppend(Values, &V, sizeof(V)))
        return -1;
    }
  }
  return 0;
}

COMPILER_RT_VISIBILITY void lprofResetValues(ProfValueStore *Store) {
  for (Table *T = LOAD(Store->Tables); T; T = T->Next)
    for (Entry *E = T->Entries; E != T->Entries + getNumEntries(T); ++E)
      if (E->Count)
        E->Count = 0;
}

COMPILER_RT_VISIBILITY void lprofAddValueStore(ProfValueStore *To,
                                               const ProfValueStore *From,
                                               intptr_t Distance) {
  for (const Table *T = From->Tables; T; T = T->Next) {
    ProfValueSite Site = T->Site;
    Site.Word = (uintptr_t *)((uintptr_t)Site.Word + Distance);
    for (const Entry *E = T->Entries; E != T->Entries + getNumEntries(T); ++E)
      if (E->Count)
        lprofCountValue(To, Site, E->Key, E->Count);
  }
}

COMPILER_RT_VISIBILITY void lprofReleaseValues(ProfValueStore *Store) {
  __atomic_store_n(&Store->Tables, NULL, __ATOMIC_RELEASE);
  // A table of zeros has one entry, and no key.
  for (Chunk *C = __atomic_exchange_n(&Store->Chunks, NULL, __ATOMIC_ACQ_REL),
             *Next;
       C; C = Next) {
    Next = C->Next;
    madvise(C, C->Size, MADV_DONTNEED);
  }
}

COMPILER_RT_VISIBILITY void lprofFreeValueStore(ProfValueStore *Store) {
  for (Chunk *C = Store->Chunks, *Next; C; C = Next) {
    Next = C->Next;
    lprofUnmapRaw(C, C->Size);
  }
  *Store = (ProfValueStore){0};
}

#endif // COMPILER_RT_PROFILE_LINUX
