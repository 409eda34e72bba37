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

#include "InstrProfilingContinuous.h"
#include "InstrProfilingOpen.h"
#include "InstrProfilingSave.h"
#include "InstrProfilingStamp.h"
#include "InstrProfilingStore.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/// What a file got the last time that it was saved to.
typedef struct {
  dev_t Device;
  ino_t Inode;
  /// Where the profile starts, unless the file is a pipe.
  uint64_t Offset;
  ProfSnapshot Saved;
} Receipt;

/// The most recent first. A program that takes a new name for each save would
/// otherwise keep a snapshot for each.
enum { MaxReceipts = 16 };
static Receipt Receipts[MaxReceipts];

/// An exec does not take longer. Process IDs are reused.
enum { MaxExecSeconds = 10 };

typedef struct {
  ProfDestination To;
  ProfSaveReason Reason;
  int IsContinuous;
  ProfSnapshot Now;
} Job;

/// The result of a save to a file that is damaged or foreign.
enum { Rejected = 1 };

COMPILER_RT_VISIBILITY void lprofForgetSaves(void) {
  for (Receipt *R = Receipts; R != Receipts + MaxReceipts; ++R) {
    lprofFreeSnapshot(&R->Saved);
    *R = (Receipt){0};
  }
}

/// Returns the receipt of a file, or else the oldest one.
static Receipt *findReceipt(const struct stat *File) {
  Receipt *R = Receipts;
  while (R != Receipts + MaxReceipts - 1 &&
         (R->Device != File->st_dev || R->Inode != File->st_ino))
    ++R;
  return R;
}

/// Takes over \p Saved.
static void addReceipt(const struct stat *File, uint64_t Offset,
                       ProfSnapshot *Saved) {
  Receipt *Old = findReceipt(File);
  lprofFreeSnapshot(&Old->Saved);
  memmove(Receipts + 1, Receipts, (Old - Receipts) * sizeof(*Old));
  Receipts[0] = (Receipt){File->st_dev, File->st_ino, Offset, *Saved};
  *Saved = (ProfSnapshot){0};
}

/// Returns what the first \p Size bytes of a file have of this run, or null.
static const ProfSnapshot *getSaved(const struct stat *File, uint64_t Size) {
  const Receipt *R = findReceipt(File);
  if (R->Device != File->st_dev || R->Inode != File->st_ino)
    return NULL;
  return Size == UINT64_MAX || Size > R->Offset ? &R->Saved : NULL;
}

/// Returns true if a new run has emptied a file without %m, and filled it
/// again.
static int wasReplaced(int Fd, const struct stat *File) {
  __llvm_profile_header Header;
  return pread(Fd, &Header, sizeof(Header), findReceipt(File)->Offset) ==
             sizeof(Header) &&
         memcmp(&Header, &lprofGetLayout()->Header, sizeof(Header));
}

/// Checks only the start. Walking all the profiles in a file before each append
/// would take quadratic time.
static int startsLikeProfile(int Fd) {
  uint64_t Magic = 0;
  ssize_t Size = pread(Fd, &Magic, sizeof(Magic), 0);
  return Size <= 0 || Magic == (INSTR_PROF_RAW_MAGIC_64) ||
         Magic == (INSTR_PROF_RAW_MAGIC_32);
}

/// Writes to \p Stream if it is set, and else to the locked regular file \p Fd.
static int store(Job *J, int Fd, FILE *Stream) {
  // A stream need not have a file.
  struct stat File = {.st_ino = (uintptr_t)Stream};
  if (Fd >= 0 && fstat(Fd, &File))
    return -1;
  // A program may rewind its stream in order to replace the profile.
  uint64_t Offset = Stream ? (uint64_t)ftello(Stream) : (uint64_t)File.st_size;
  const ProfSnapshot *Saved = getSaved(&File, Offset);
  if (Saved && !Stream && !J->To.Merge && wasReplaced(Fd, &File))
    Saved = NULL;
  ProfSnapshot Difference = {0};
  const ProfSnapshot *New = Saved ? &Difference : &J->Now;
  int Result = Saved ? lprofSubtractSnapshot(&Difference, &J->Now, Saved) : 0;

  int IsKnown = Saved && lprofIsEmptySnapshot(New) && !J->IsContinuous;
  if (!Result && !IsKnown) {
    if (Stream) {
      Result = lprofStreamProfile(Stream, New);
    } else if (J->To.Merge) {
      Result = lprofMergeProfile(Fd, New);
      Offset = 0;
    } else {
      Result = lprofAppendProfile(
          Fd, &Offset, J->IsContinuous ? getpagesize() : sizeof(uint64_t), New);
    }
  }
  lprofFreeSnapshot(&Difference);
  if (Result)
    return Result;
  if (J->IsContinuous)
    return lprofMapCounters(Fd, Offset);
  if (!IsKnown)
    addReceipt(&File, Offset, &J->Now);
  return 0;
}

static int saveToStream(Job *J) {
  FILE *Stream = J->To.Stream;
  int Fd = fileno(Stream);
  int Flags = fcntl(Fd, F_GETFL);
  // A merge has to read the file.
  int CanMerge = Flags >= 0 && (Flags & O_ACCMODE) == O_RDWR;
  if (!J->IsContinuous && !(J->To.Merge && CanMerge))
    return store(J, Fd, Stream);

  if (fflush(Stream) || lprofLock(Fd))
    return -1;
  // O_APPEND would override the offset of each write.
  int Result = fcntl(Fd, F_SETFL, Flags & ~O_APPEND) ? -1 : store(J, Fd, NULL);
  fcntl(Fd, F_SETFL, Flags);
  lprofUnlock(Fd);
  if (Result == Rejected)
    PROF_ERR("%s\n", "Invalid profile data to merge");
  return Result;
}

/// Saves to a device or a pipe.
static int saveToSpecialFile(Job *J, const char *Path) {
  if (J->IsContinuous)
    return 0;
  FILE *Stream = fopen(Path, "abe");
  if (!Stream)
    return -1;
  int Result = store(J, fileno(Stream), Stream), Error = errno;
  if (fclose(Stream) && !Result)
    return -1;
  errno = Error;
  return Result;
}

static int isSpecialFile(const char *Path) {
  struct stat Status;
  return !stat(Path, &Status) && !S_ISREG(Status.st_mode);
}

/// A link such as /dev/stdout is not ours to rename, and neither is its target.
static int isLink(const char *Path) {
  struct stat Status;
  return !lstat(Path, &Status) && S_ISLNK(Status.st_mode);
}

static int saveToFile(Job *J, char *Path) {
  for (;;) {
    int Fd = lprofOpenLocked(Path);
    if (Fd < 0)
      return -1;
    int Result = Rejected;
    if (J->To.Merge || startsLikeProfile(Fd) || isLink(Path))
      Result = store(J, Fd, NULL);
    if (!Result && !J->To.Merge && J->IsContinuous)
      lprofMarkMapped(Fd);
    if (!Result && !J->To.Merge && J->Reason == PSR_Exec)
      lprofStamp(Fd, getpid());
    if (Result != Rejected || isLink(Path))
      return lprofClose(Fd, Result);
    if (lprofClose(Fd, lprofSetAside(Path)))
      return -1;
  }
}

/// The order in which functions first ran cannot be added to another run's.
/// Claims a file for this run alone, and changes \p Path to it.
static int claimFile(Job *J, char *Path) {
  size_t Length = strlen(Path);
  for (unsigned Number = 1; Length + 32 < ProfMaxPath; ++Number) {
    struct stat File;
    int Fd = lprofOpenLocked(Path);
    if (Fd < 0)
      return -1;
    if (fstat(Fd, &File))
      return lprofClose(Fd, -1);
    if (!File.st_size || getSaved(&File, File.st_size)) {
      if (Number > 1)
        PROF_WARN("Temporal profiles do not support profile merging at "
                  "runtime. Writing \"%s\" instead.\n",
                  Path);
      return lprofClose(Fd, store(J, Fd, NULL));
    }
    close(Fd);
    snprintf(Path + Length, ProfMaxPath - Length, ".%u.profraw", Number);
  }
  errno = ENAMETOOLONG;
  return -1;
}

static int run(Job *J) {
  static char Path[ProfMaxPath];
  int IsTemporal = __llvm_profile_get_version() & VARIANT_MASK_TEMPORAL_PROF
                       ? J->To.Merge
                       : 0;
  int Result;
  if (J->To.Stream) {
    // The program has one file for us, so the runs are appended.
    if (IsTemporal && !J->IsContinuous) {
      J->To.Merge = 0;
      fseeko(J->To.Stream, 0, SEEK_END);
    }
    Result = saveToStream(J);
  } else if (lprofResolve(Path, J->To.Name)) {
    Result = -1;
  } else if (isSpecialFile(Path)) {
    Result = saveToSpecialFile(J, Path);
  } else {
    Result = IsTemporal ? claimFile(J, Path) : saveToFile(J, Path);
  }
  if (Result == Rejected)
    errno = EBADMSG;
  return Result ? -1 : 0;
}

COMPILER_RT_VISIBILITY int lprofSave(ProfDestination To,
                                     ProfSaveReason Reason) {
  Job J = {.To = To, .Reason = Reason};
  int Result = lprofTakeSnapshot(&J.Now);
  if (!Result && (Reason == PSR_Own || Reason == PSR_Exit ||
                  !lprofIsEmptySnapshot(&J.Now)))
    Result = run(&J);
  lprofFreeSnapshot(&J.Now);
  return Result;
}

COMPILER_RT_VISIBILITY int lprofSaveContinuously(ProfDestination To) {
  Job J = {.To = To, .IsContinuous = 1};
  return run(&J);
}

COMPILER_RT_VISIBILITY void lprofStartFile(const char *Name) {
  static char Path[ProfMaxPath];
  if (lprofResolve(Path, Name) || isSpecialFile(Path))
    return;
  // An error will show again, and be reported, when the profile is saved.
  int Fd = lprofOpenLocked(Path);
  if (Fd < 0)
    return;
  int64_t Age = lprofGetStampAge(Fd, getpid());
  if (!startsLikeProfile(Fd)) {
    if (!isLink(Path))
      lprofSetAside(Path);
  } else if (!lprofIsMapped(Fd) && (Age < 0 || Age > MaxExecSeconds)) {
    lprofRollBack(Fd, 0);
  }
  close(Fd);
}

#endif // COMPILER_RT_PROFILE_LINUX
