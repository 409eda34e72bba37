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
#include "InstrProfilingOpen.h"
#include "InstrProfilingUtil.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/// The bytes of a file on which the locks are taken.
enum { WriterByte, MappedByte };

static ProfDirectory Base;

COMPILER_RT_VISIBILITY void lprofGetCurrentDirectory(ProfDirectory *Result) {
  struct stat Status = {0};
  if (stat(".", &Status) || !getcwd(Result->Path, sizeof(Result->Path)))
    Result->Path[0] = '\0';
  Result->Device = Status.st_dev;
  Result->Inode = Status.st_ino;
}

COMPILER_RT_VISIBILITY void
lprofSetBaseDirectory(const ProfDirectory *Directory) {
  Base.Device = Directory->Device;
  Base.Inode = Directory->Inode;
  strcpy(Base.Path, Directory->Path);
}

/// The directory may have been renamed, or its parents closed to this user, so
/// its path serves only once the process has left it.
static int hasLeftBase(void) {
  struct stat Status;
  return Base.Path[0] && (stat(".", &Status) || Status.st_dev != Base.Device ||
                          Status.st_ino != Base.Inode);
}

static int checkLength(int Length) {
  if (Length < ProfMaxPath)
    return 0;
  errno = ENAMETOOLONG;
  return -1;
}

COMPILER_RT_VISIBILITY int lprofResolve(char *Path, const char *Name) {
  return checkLength(Name[0] != '/' && hasLeftBase()
                         ? snprintf(Path, ProfMaxPath, "%s/%s", Base.Path, Name)
                         : snprintf(Path, ProfMaxPath, "%s", Name));
}

COMPILER_RT_VISIBILITY void lprofCreateDirectories(const char *Name) {
  static char Path[ProfMaxPath];
  if (!lprofResolve(Path, Name))
    __llvm_profile_recursive_mkdir(Path);
}

static struct flock getLock(short Type, int Byte) {
  return (struct flock){
      .l_type = Type, .l_whence = SEEK_SET, .l_start = Byte, .l_len = 1};
}

COMPILER_RT_VISIBILITY int lprofLock(int Fd) {
  struct flock Lock = getLock(F_WRLCK, WriterByte);
  while (fcntl(Fd, F_SETLKW, &Lock)) {
    if (errno == ENOLCK || errno == ENOSYS || errno == EOPNOTSUPP) {
      PROF_WARN("Data may be corrupted by concurrent writers: %s\n",
                strerror(errno));
      return 0;
    }
    if (errno != EINTR)
      return -1;
  }
  return 0;
}

COMPILER_RT_VISIBILITY void lprofUnlock(int Fd) {
  int Error = errno;
  struct flock Lock = getLock(F_UNLCK, WriterByte);
  fcntl(Fd, F_SETLK, &Lock);
  errno = Error;
}

COMPILER_RT_VISIBILITY void lprofMarkMapped(int Fd) {
  struct flock Lock = getLock(F_RDLCK, MappedByte);
  fcntl(Fd, F_OFD_SETLK, &Lock);
}

COMPILER_RT_VISIBILITY int lprofIsMapped(int Fd) {
  struct flock Lock = getLock(F_WRLCK, MappedByte);
  return !fcntl(Fd, F_OFD_GETLK, &Lock) && Lock.l_type != F_UNLCK;
}

COMPILER_RT_VISIBILITY int lprofClose(int Fd, int Result) {
  int Error = errno;
  if (close(Fd) && errno != EINTR && !Result)
    return -1;
  errno = Error;
  return Result;
}

static int openOrCreate(char *Path) {
  const int Flags = O_RDWR | O_CREAT | O_CLOEXEC;
  int Fd = open(Path, Flags, 0666);
  if (Fd < 0 && errno == ENOENT) {
    __llvm_profile_recursive_mkdir(Path);
    // If that failed, its error is the cause.
    int Error = errno;
    Fd = open(Path, Flags, 0666);
    if (Fd < 0 && errno == ENOENT && Error != EEXIST)
      errno = Error;
  }
  if (Fd < 0 || Fd > STDERR_FILENO)
    return Fd;
  // The program has closed a standard stream, but may still write to it.
  int Moved = fcntl(Fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  lprofClose(Fd, -1);
  return Moved;
}

COMPILER_RT_VISIBILITY int lprofOpenLocked(char *Path) {
  for (;;) {
    int Fd = openOrCreate(Path);
    if (Fd < 0)
      return -1;
    struct stat Opened, Named;
    if (lprofLock(Fd) || fstat(Fd, &Opened))
      return lprofClose(Fd, -1);
    // The previous holder of the lock may have set the file aside.
    int IsGone = stat(Path, &Named);
    if (IsGone && errno != ENOENT)
      return lprofClose(Fd, -1);
    if (!IsGone && Named.st_dev == Opened.st_dev &&
        Named.st_ino == Opened.st_ino)
      return Fd;
    close(Fd);
  }
}

COMPILER_RT_VISIBILITY int lprofSetAside(const char *Path) {
  static char NewPath[ProfMaxPath];
  struct stat Status;
  unsigned Number = 0;
  do {
    if (checkLength(snprintf(NewPath, sizeof(NewPath), "%s.%u.rejected", Path,
                             ++Number)))
      return -1;
  } while (!lstat(NewPath, &Status));
  if (errno != ENOENT || rename(Path, NewPath))
    return -1;
  PROF_WARN("\"%s\" is damaged or not a profile of this program. It was "
            "renamed to \"%s\".\n",
            Path, NewPath);
  return 0;
}

#endif // COMPILER_RT_PROFILE_LINUX
