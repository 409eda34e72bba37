//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file adds a run to a %m file, atomically and without rewriting it.
///
/// Call all that follows the data records a slot: counters, bitmap, names and
/// value data. One word of the header, the padding before the counters, says
/// where the slot is. So a file can hold two slots, of which a reader sees one:
///
///   header records [home slot] filler [spare slot] filler     padding 0
///   header records  . . . padding . . [spare slot] filler     padding > 0
///
/// An update patches the spare, switches to it, patches the home slot, and
/// switches back. A small file then drops the spare. A large one keeps it and
/// is stamped: until something else changes the file, the next run need not
/// check it or copy the slot. It writes only the counters that it changed, and
/// the value data.
///
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "InstrProfilingPort.h"

#if COMPILER_RT_PROFILE_LINUX

#include "InstrProfilingImage.h"
#include "InstrProfilingStamp.h"
#include "InstrProfilingStore.h"
#include "InstrProfilingStoredValues.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

/// Copying a smaller slot costs less than the calls that a spare would save.
enum { MinSizeToKeepSpare = 128 * 1024 };

/// Writing the bytes in a smaller gap costs less than another call.
enum { MaxGap = 2048 };

static const uint64_t HeaderSize = sizeof(__llvm_profile_header);

/// A file with a profile in it.
typedef struct {
  int Fd;
  const char *Data;
  uint64_t Size;
  /// The distance of the live slot from the home slot.
  uint64_t Live;
  uint64_t ValuesSize;
} View;

/// A range of the counters. Its new contents follow.
typedef struct {
  uint64_t Offset;
  uint64_t Size;
} Patch;

static int readAt(int Fd, char *Data, size_t Size, uint64_t Offset) {
  for (size_t Done = 0; Done != Size;) {
    ssize_t Read = pread(Fd, Data + Done, Size - Done, Offset + Done);
    if (!Read)
      errno = EIO;
    if (Read > 0)
      Done += Read;
    else if (errno != EINTR)
      return -1;
  }
  return 0;
}

static void closeView(View *V) {
  int Error = errno;
  if (V->Data)
    munmap((void *)(uintptr_t)V->Data, V->Size);
  V->Data = NULL;
  errno = Error;
}

static int openView(View *V) {
  struct stat Status;
  if (fstat(V->Fd, &Status))
    return -1;
  if (!(V->Size = Status.st_size))
    return 0;
  int Copy = getenv("LLVM_PROFILE_NO_MMAP") != NULL;
  if (Copy && getenv("LLVM_PROFILE_VERBOSE"))
    PROF_NOTE("%s\n", "could not use mmap; using fread instead");
  char *Data = Copy ? mmap(NULL, V->Size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                    : mmap(NULL, V->Size, PROT_READ, MAP_SHARED, V->Fd, 0);
  if (Data == MAP_FAILED)
    return -1;
  V->Data = Data;
  return Copy ? readAt(V->Fd, Data, V->Size, 0) : 0;
}

static int isZero(const View *V, uint64_t Begin, uint64_t End) {
  while (Begin < End && !V->Data[Begin])
    ++Begin;
  return Begin >= End;
}

/// Returns true if a reader finds nothing from \p Offset on.
static int isEmptyFrom(const View *V, uint64_t Offset) {
  uint64_t At = lprofPlaceHeader(Offset);
  if (At + HeaderSize > V->Size || !V->Data[At])
    return (Offset || !V->Size) && isZero(V, Offset, V->Size);
  uint64_t Hidden = ((const __llvm_profile_header *)(V->Data + At))
                        ->PaddingBytesBeforeCounters;
  uint64_t End = At + HeaderSize + Hidden;
  return Hidden <= V->Size - At - HeaderSize && isZero(V, Offset, At) &&
         !memcmp(V->Data + At, lprofGetFiller(At, End), HeaderSize) &&
         isZero(V, End, V->Size);
}

/// Returns the distance between the slots, which leaves room for a filler. It
/// is rounded, so that it seldom changes as the value data grows.
static uint64_t getStride(uint64_t ValuesSize) {
  const ProfLayout *L = lprofGetLayout();
  uint64_t FixedSize = L->Values - L->Counters, Step = sizeof(uint64_t);
  while (Step < FixedSize / 32)
    Step *= 2;
  return lprofAlignTo(FixedSize + ValuesSize + 2 * HeaderSize, Step);
}

/// Finds the live slot. Returns false if the file is damaged or foreign.
static int check(View *V) {
  const ProfLayout *L = lprofGetLayout();
  if (!lprofIsOwnHeader(V->Data, V->Size) || !lprofHasOwnSections(V->Data))
    return 0;
  V->Live =
      ((const __llvm_profile_header *)V->Data)->PaddingBytesBeforeCounters;
  uint64_t Values = V->Live + L->Values;
  int64_t ValuesSize = lprofCheckValues(V->Data + Values, V->Size - Values);
  V->ValuesSize = ValuesSize;
  return ValuesSize >= 0 && isEmptyFrom(V, Values + ValuesSize) &&
         (!V->Live || V->Live >= getStride(ValuesSize));
}

/// Finds the size of the value data in a file that was left sound, with a
/// spare.
static int measureValues(View *V) {
  uint64_t Begin = lprofGetLayout()->Values;
  // Each function's data starts with its size. A filler or its padding follows.
  for (uint64_t At = Begin, Size; At + HeaderSize <= V->Size; At += Size) {
    Size = *(const uint32_t *)(V->Data + At);
    if (!Size ||
        *(const uint64_t *)(V->Data + At) == __llvm_profile_get_magic()) {
      V->ValuesSize = At - Begin;
      return 1;
    }
  }
  return 0;
}

static int makePatches(ProfArray *Patches, const View *V,
                       const ProfArray *Words) {
  const ProfWord *W = (const ProfWord *)Words->Data;
  uint64_t Counters = lprofGetLayout()->Counters;
  for (size_t First = 0, End, Size = Words->Size / sizeof(*W); First != Size;
       First = End) {
    End = First + 1;
    while (End != Size && W[End].Offset - W[End - 1].Offset <= MaxGap)
      ++End;
    Patch Range = {Counters + W[First].Offset,
                   W[End - 1].Offset - W[First].Offset + sizeof(uint64_t)};
    Patch *P = lprofGrow(Patches, sizeof(Patch) + Range.Size);
    if (!P || readAt(V->Fd, (char *)(P + 1), Range.Size, Range.Offset))
      return -1;
    *P = Range;
    for (size_t I = First; I != End; ++I) {
      uint64_t *Word =
          (uint64_t *)(P + 1) + (W[I].Offset - W[First].Offset) / sizeof(*Word);
      *Word = lprofAddWord(*Word, W[I]);
    }
  }
  return 0;
}

/// Copies what precedes the value data from the live slot to another.
static int copySlot(const View *V, uint64_t Slot) {
  const ProfLayout *L = lprofGetLayout();
  return lprofWriteAt(V->Fd, V->Data + V->Live + L->Counters,
                      L->Values - L->Counters, Slot + L->Counters);
}

/// Brings a hidden slot up to date, and makes it the live one.
static int commitSlot(int Fd, uint64_t FileSize, uint64_t Slot,
                      const ProfArray *Patches, const char *Values,
                      uint64_t ValuesSize) {
  for (size_t At = 0; At != Patches->Size;) {
    const Patch *P = (const Patch *)(Patches->Data + At);
    if (lprofWriteAt(Fd, P + 1, P->Size, Slot + P->Offset))
      return -1;
    At += sizeof(*P) + P->Size;
  }

  uint64_t End = Slot + lprofGetLayout()->Values + ValuesSize;
  uint64_t FillerAt = lprofPlaceHeader(End);
  static char Tail[2 * sizeof(__llvm_profile_header)];
  memset(Tail, 0, FillerAt - End);
  memcpy(Tail + (FillerAt - End), lprofGetFiller(FillerAt, FileSize),
         HeaderSize);
  int Failed =
      lprofWriteAt(Fd, Values, ValuesSize, End - ValuesSize) ||
      lprofWriteAt(Fd, Tail, FillerAt - End + HeaderSize, End) ||
      lprofWriteAt(Fd, &Slot, sizeof(Slot),
                   offsetof(__llvm_profile_header, PaddingBytesBeforeCounters));
  return Failed ? -1 : 0;
}

/// Finishes an update that was stopped while the spare slot was live.
static int moveHome(View *V) {
  const ProfLayout *L = lprofGetLayout();
  const ProfArray NoPatches = {0};
  if (copySlot(V, 0) ||
      commitSlot(V->Fd, V->Size, 0, &NoPatches, V->Data + V->Live + L->Values,
                 V->ValuesSize))
    return -1;
  V->Live = 0;
  closeView(V);
  return openView(V);
}

static int shouldKeepSpare(void) {
  const ProfLayout *L = lprofGetLayout();
  // Older readers would try to correlate a filler, and would take the names of
  // vtables from it.
  return L->Values - L->Counters >= MinSizeToKeepSpare && L->Header.NumData &&
         !L->Header.NumVTables;
}

/// \p HasSpare says that the file has a spare slot equal to the home slot.
static int update(const View *V, int HasSpare, uint64_t StampKey,
                  const ProfArray *Patches, const ProfArray *Values) {
  const ProfLayout *L = lprofGetLayout();
  uint64_t OldEnd = L->Values + V->ValuesSize;
  uint64_t Spare = getStride(Values->Size);
  uint64_t FileSize = L->Counters + 2 * Spare;
  if (lprofCheckFileSize(FileSize))
    return -1;
  int Failed = 0;
  if (!HasSpare || V->Size != FileSize)
    Failed = (V->Size != OldEnd && ftruncate(V->Fd, OldEnd)) ||
             lprofAddHiddenSpace(V->Fd, OldEnd, FileSize) || copySlot(V, Spare);
  if (Failed ||
      commitSlot(V->Fd, FileSize, Spare, Patches, Values->Data, Values->Size)) {
    lprofRollBack(V->Fd, OldEnd);
    return -1;
  }

  // The run is saved. If the rest fails, the next one does it.
  if (commitSlot(V->Fd, FileSize, 0, Patches, Values->Data, Values->Size))
    return 0;
  if (shouldKeepSpare())
    lprofStamp(V->Fd, StampKey);
  else
    lprofRollBack(V->Fd, L->Values + Values->Size);
  return 0;
}

static int merge(View *V, const ProfSnapshot *Snapshot) {
  if (isEmptyFrom(V, 0)) {
    uint64_t Size = 0;
    if (V->Size && ftruncate(V->Fd, 0))
      return -1;
    return lprofAppendProfile(V->Fd, &Size, 1, Snapshot);
  }

  uint64_t StampKey = lprofMix(lprofGetBuildSignature(), Snapshot->LayoutHash);
  int IsStamped = shouldKeepSpare() && lprofGetStampAge(V->Fd, StampKey) >= 0 &&
                  lprofIsOwnHeader(V->Data, V->Size) && measureValues(V);
  if (!IsStamped && !check(V))
    return 1;
  if (V->Live && (lprofCheckFileSize(V->Size) || moveHome(V)))
    return -1;
  if (lprofIsEmptySnapshot(Snapshot))
    return 0;

  ProfArray Relocated = {0}, Values = {0}, Patches = {0};
  int Failed =
      lprofAppend(&Relocated, Snapshot->Values.Data, Snapshot->Values.Size) ||
      lprofRelocateValues(&Relocated, V->Data) ||
      lprofAddValues(&Values, V->Data + lprofGetLayout()->Values, V->ValuesSize,
                     &Relocated) ||
      makePatches(&Patches, V, &Snapshot->Words) ||
      update(V, IsStamped, StampKey, &Patches, &Values);
  lprofFreeArray(&Relocated);
  lprofFreeArray(&Values);
  lprofFreeArray(&Patches);
  return Failed ? -1 : 0;
}

COMPILER_RT_VISIBILITY int lprofMergeProfile(int Fd,
                                             const ProfSnapshot *Snapshot) {
  View V = {.Fd = Fd};
  int Result = openView(&V) ? -1 : merge(&V, Snapshot);
  closeView(&V);
  return Result;
}

#endif // COMPILER_RT_PROFILE_LINUX
