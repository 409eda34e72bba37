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

#include "InstrProfilingStore.h"
#include "InstrProfilingStoredValues.h"
#include <errno.h>
#include <sys/resource.h>

/// The smallest of any target.
enum { PageSize = 4096 };

COMPILER_RT_VISIBILITY int lprofWriteAt(int Fd, const void *Data, size_t Size,
                                        uint64_t Offset) {
  for (size_t Done = 0; Done != Size;) {
    ssize_t Written =
        pwrite(Fd, (const char *)Data + Done, Size - Done, Offset + Done);
    if (Written > 0)
      Done += Written;
    else if (errno != EINTR)
      return -1;
  }
  return 0;
}

COMPILER_RT_VISIBILITY int lprofCheckFileSize(uint64_t Size) {
  struct rlimit Limit;
  if (getrlimit(RLIMIT_FSIZE, &Limit) || Size <= Limit.rlim_cur)
    return 0;
  errno = EFBIG;
  return -1;
}

COMPILER_RT_VISIBILITY void lprofRollBack(int Fd, uint64_t Size) {
  int Error = errno;
  // If this fails too, the file is still sound, only larger.
  (void)!ftruncate(Fd, Size);
  errno = Error;
}

COMPILER_RT_VISIBILITY uint64_t lprofPlaceHeader(uint64_t Offset) {
  return Offset % PageSize + sizeof(__llvm_profile_header) <= PageSize
             ? Offset
             : lprofAlignTo(Offset, PageSize);
}

COMPILER_RT_VISIBILITY const __llvm_profile_header *
lprofGetFiller(uint64_t Offset, uint64_t End) {
  static __llvm_profile_header Filler;
  Filler.Magic = __llvm_profile_get_magic();
  Filler.Version = __llvm_profile_get_version();
  Filler.PaddingBytesBeforeCounters = End - Offset - sizeof(Filler);
  Filler.ValueKindLast = IPVK_Last;
  return &Filler;
}

static int writeFiller(int Fd, uint64_t Offset, uint64_t End) {
  return lprofWriteAt(Fd, lprofGetFiller(Offset, End),
                      sizeof(__llvm_profile_header), Offset);
}

COMPILER_RT_VISIBILITY int lprofAddHiddenSpace(int Fd, uint64_t Offset,
                                               uint64_t End) {
  // Zeros may follow a header, but not start a file.
  if (!Offset && writeFiller(Fd, 0, sizeof(__llvm_profile_header)))
    return -1;
  if (ftruncate(Fd, End))
    return -1;
  return writeFiller(Fd, lprofPlaceHeader(Offset), End);
}

/// Writes to a stream, or else to zeros in a file.
typedef struct {
  FILE *Stream;
  int Fd;
  uint64_t Offset;
} Sink;

static uint32_t sinkWriter(ProfDataWriter *This, ProfDataIOVec *Vecs,
                           uint32_t NumVecs) {
  static const uint64_t Padding = 0;
  Sink *S = This->WriterCtx;
  for (uint32_t I = 0; I != NumVecs; ++I) {
    size_t Size = Vecs[I].ElmSize * Vecs[I].NumElm;
    const void *Data = Vecs[I].Data;
    if (S->Stream ? fwrite(Data ? Data : &Padding, 1, Size, S->Stream) != Size
                  : Data && lprofWriteAt(S->Fd, Data, Size, S->Offset))
      return 1;
    S->Offset += Size;
  }
  return 0;
}

static int writeBody(Sink *S, const ProfSnapshot *Snapshot,
                     const ProfArray *Values) {
  ProfDataWriter Writer = {sinkWriter, S};
  ProfDataIOVec Vec = {Values->Data, 1, Values->Size, 0};
  return lprofWriteSections(&Writer, Snapshot) || sinkWriter(&Writer, &Vec, 1);
}

COMPILER_RT_VISIBILITY int lprofStreamProfile(FILE *Stream,
                                              const ProfSnapshot *Snapshot) {
  const ProfLayout *L = lprofGetLayout();
  Sink S = {Stream, -1, 0};
  ProfArray Values = {0};
  int Failed = lprofSerializeValues(&Values, &Snapshot->Values) ||
               !fwrite(&L->Header, sizeof(L->Header), 1, Stream) ||
               writeBody(&S, Snapshot, &Values) || fflush(Stream);
  lprofFreeArray(&Values);
  return Failed ? -1 : 0;
}

COMPILER_RT_VISIBILITY int lprofAppendProfile(int Fd, uint64_t *Offset,
                                              uint64_t Alignment,
                                              const ProfSnapshot *Snapshot) {
  const ProfLayout *L = lprofGetLayout();
  uint64_t Start = lprofPlaceHeader(lprofAlignTo(*Offset, Alignment));
  Sink S = {NULL, Fd, Start + sizeof(L->Header)};
  ProfArray Values = {0};
  int Failed =
      lprofSerializeValues(&Values, &Snapshot->Values) ||
      lprofCheckFileSize(Start + L->Values + Values.Size) ||
      lprofAddHiddenSpace(Fd, Start, Start + L->Values + Values.Size) ||
      writeBody(&S, Snapshot, &Values) ||
      lprofWriteAt(Fd, &L->Header, sizeof(L->Header), Start);
  lprofFreeArray(&Values);
  if (Failed)
    lprofRollBack(Fd, *Offset);
  *Offset = Start;
  return Failed ? -1 : 0;
}

#endif // COMPILER_RT_PROFILE_LINUX
