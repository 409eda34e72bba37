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

#include "InstrProfilingArray.h"
#include "InstrProfilingPages.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>

/// Reading fewer pages costs less than asking the kernel about them.
enum { MinPagesToAsk = 32 };
enum { PagesPerRead = 256 };

/// Takes an entry of /proc/self/pagemap.
static int isWritten(uint64_t Entry) {
  const uint64_t Present = 1ULL << 63, Swapped = 1ULL << 62, File = 1ULL << 61;
  return Entry & (Present | Swapped) && !(Entry & File);
}

static int readEntries(int Fd, uint64_t *Entries, size_t Count,
                       const void *Address) {
  off_t Offset = (uintptr_t)Address / getpagesize() * sizeof(*Entries);
  size_t Size = Count * sizeof(*Entries);
  return pread(Fd, Entries, Size, Offset) == (ssize_t)Size;
}

static int openPageMap(void) {
  int Fd = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  // Under an emulator the map may be that of other addresses.
  uint64_t Entry = 0;
  if (Fd < 0 || (readEntries(Fd, &Entry, 1, &Entry) && isWritten(Entry)))
    return Fd;
  close(Fd);
  return -1;
}

COMPILER_RT_VISIBILITY int lprofVisitWrittenPages(const char *Begin,
                                                  size_t Size,
                                                  ProfPageVisitor *Visit,
                                                  void *Context) {
  const size_t PageSize = getpagesize();
  int Fd = Size / PageSize >= MinPagesToAsk ? openPageMap() : -1;
  int Result = 0;
  size_t At = 0;
  for (uint64_t Entries[PagesPerRead];
       Fd >= 0 && !Result && At != Size &&
       readEntries(Fd, Entries, PagesPerRead, Begin + At);)
    for (size_t I = 0; I != PagesPerRead && !Result && At != Size; ++I) {
      size_t Part = PageSize - (uintptr_t)(Begin + At) % PageSize;
      Part = Part < Size - At ? Part : Size - At;
      if (isWritten(Entries[I]))
        Result = Visit(Context, At, Part);
      At += Part;
    }
  int Error = errno;
  if (Fd >= 0)
    close(Fd);
  errno = Error;
  return Result || At == Size ? Result : Visit(Context, At, Size - At);
}

COMPILER_RT_VISIBILITY void lprofZeroPages(char *Begin, size_t Size) {
  const size_t PageSize = getpagesize();
  size_t Head = lprofAlignTo((uintptr_t)Begin, PageSize) - (uintptr_t)Begin;
  size_t Whole = Size > Head ? (Size - Head) / PageSize * PageSize : 0;
  if (!Whole || madvise(Begin + Head, Whole, MADV_DONTNEED))
    Head = Whole = 0;
  if (Size) {
    memset(Begin, 0, Head);
    memset(Begin + Head + Whole, 0, Size - Head - Whole);
  }
}

#endif // COMPILER_RT_PROFILE_LINUX
