//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Saving this module's counts on Linux: finding and locking the file, setting
/// aside one that cannot be trusted, and giving each file each event only once.
///
/// One thread at a time may call these functions.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSAVE_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSAVE_H

#include <stdio.h>

typedef enum ProfSaveReason {
  /// A call in this module.
  PSR_Own,
  /// The module is being unloaded, or the process is ending.
  PSR_Exit,
  /// A call in another module. No file is needed if nothing was counted.
  PSR_Other,
  /// Likewise, and the next program in this process must keep the file.
  PSR_Exec
} ProfSaveReason;

typedef struct ProfDestination {
  const char *Name;
  /// Used in place of the name, if it is set.
  FILE *Stream;
  int Merge;
} ProfDestination;

/// Saves what \p To does not have yet. Returns 0, or -1 with errno set.
int lprofSave(ProfDestination To, ProfSaveReason Reason);

/// Gives \p To a profile of this module, and maps its counters as described for
/// lprofMapCounters. Returns 0, or -1 with errno set.
int lprofSaveContinuously(ProfDestination To);

/// Empties the file of a name without %m, for a new run.
void lprofStartFile(const char *Name);

/// Notes that the counters were reset, so that no file has any of their counts.
void lprofForgetSaves(void);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSAVE_H
