//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Continuous mode on Linux, in which the program counts in a mapping of the
/// file.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGCONTINUOUS_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGCONTINUOUS_H

#include <stdint.h>

/// Has the program count in this module's profile, which starts at \p Offset in
/// the file, at the start of a page. Returns 0, or -1 with errno set.
int lprofMapCounters(int Fd, uint64_t Offset);

int lprofAreCountersMapped(void);

/// Moves into the file what was counted outside of the mapping: before it was
/// made, or by code that was not compiled for continuous mode.
void lprofDrainCounters(void);

/// Says whether lprofMapCounters is to replace the mapping, so that functions
/// that are running change files too. Otherwise they finish in the old one.
void lprofSetReplaceMapping(int Replace);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGCONTINUOUS_H
