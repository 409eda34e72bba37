//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The C library's daemon ends the parent, which has all the counts so far,
/// with an _exit that cannot be wrapped. Nor can daemon be, because programs
/// use the name for variables. This file is linked only into a program that
/// calls daemon and does not define it.
///
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "InstrProfilingPort.h"

#if COMPILER_RT_PROFILE_LINUX

#include "InstrProfilingProcess.h"
#include <fcntl.h>

// A program that starts the runtime itself need not link the file handling.
COMPILER_RT_VISIBILITY COMPILER_RT_WEAK void lprofBeforeImmediateExit(void) {}

COMPILER_RT_VISIBILITY COMPILER_RT_WEAK int daemon(int KeepDirectory,
                                                   int KeepStreams) {
  pid_t Child = fork();
  if (Child > 0) {
    lprofBeforeImmediateExit();
    _exit(0);
  }
  if (Child < 0 || setsid() < 0)
    return -1;
  if (!KeepDirectory)
    (void)!chdir("/");
  if (KeepStreams)
    return 0;
  int Null = open("/dev/null", O_RDWR);
  if (Null < 0)
    return -1;
  for (int Fd = STDIN_FILENO; Fd <= STDERR_FILENO; ++Fd)
    dup2(Null, Fd);
  if (Null > STDERR_FILENO)
    close(Null);
  return 0;
}

#endif // COMPILER_RT_PROFILE_LINUX
