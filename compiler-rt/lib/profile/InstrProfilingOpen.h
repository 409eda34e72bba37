//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Opening, locking and setting aside profile files. Unless noted, the
/// functions return 0, or -1 with errno set.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGOPEN_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGOPEN_H

#include <stddef.h>
#include <stdint.h>

enum { ProfMaxPath = 4096 };

/// A directory that the process may leave. All zeros is none.
typedef struct ProfDirectory {
  uint64_t Device;
  uint64_t Inode;
  char Path[ProfMaxPath];
} ProfDirectory;

void lprofGetCurrentDirectory(ProfDirectory *Result);

/// Has relative names looked up in \p Directory from now on.
void lprofSetBaseDirectory(const ProfDirectory *Directory);

/// Writes the path of \p Name into the ProfMaxPath bytes at \p Path.
int lprofResolve(char *Path, const char *Name);

/// Creates the directories that lead to \p Name, as far as it can.
void lprofCreateDirectories(const char *Name);

/// Opens and locks the regular file at \p Path, creating it and its directories
/// if need be. Returns the descriptor, or -1.
int lprofOpenLocked(char *Path);

/// Closes \p Fd, and returns \p Result, or -1 if that was 0 and closing failed.
int lprofClose(int Fd, int Result);

int lprofLock(int Fd);
void lprofUnlock(int Fd);

/// Marks the file as mapped, for as long as \p Fd or a mapping of it exists.
void lprofMarkMapped(int Fd);
int lprofIsMapped(int Fd);

/// Renames the locked file at \p Path to a name that llvm-profdata skips in a
/// directory, and says so.
int lprofSetAside(const char *Path);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGOPEN_H
