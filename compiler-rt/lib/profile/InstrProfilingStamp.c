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
#include "InstrProfilingStamp.h"
#include <sys/stat.h>
#include <time.h>

static long getStampedNanoseconds(const struct stat *Status, uint64_t Key) {
  const long Millisecond = 1000000;
  long Whole = Status->st_mtim.tv_nsec / Millisecond * Millisecond;
  Key = lprofMix(lprofMix(Key, Status->st_size), Status->st_mtim.tv_sec);
  return Whole + 1 + lprofMix(Key, Whole) % (Millisecond - 1);
}

COMPILER_RT_VISIBILITY void lprofStamp(int Fd, uint64_t Key) {
  struct stat Status;
  if (fstat(Fd, &Status))
    return;
  struct timespec Times[] = {{.tv_nsec = UTIME_OMIT},
                             {.tv_sec = Status.st_mtim.tv_sec,
                              .tv_nsec = getStampedNanoseconds(&Status, Key)}};
  futimens(Fd, Times);
}

COMPILER_RT_VISIBILITY int64_t lprofGetStampAge(int Fd, uint64_t Key) {
  struct stat Status;
  if (fstat(Fd, &Status) ||
      Status.st_mtim.tv_nsec != getStampedNanoseconds(&Status, Key))
    return -1;
  int64_t Age = time(NULL) - Status.st_mtim.tv_sec;
  return Age > 0 ? Age : 0;
}

#endif // COMPILER_RT_PROFILE_LINUX
