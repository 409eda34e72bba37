//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The value data of a raw profile: checking it, and adding a snapshot to it.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTOREDVALUES_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTOREDVALUES_H

#include "InstrProfilingSnapshot.h"

/// Returns the size of this module's value data at \p Stored, or -1 if it is
/// damaged or takes more than \p Limit bytes.
int64_t lprofCheckValues(const char *Stored, uint64_t Limit);

/// Call targets and vtables are stored as addresses, and a profile has those of
/// the run that wrote it first. Changes this run's \p Values to match the sound
/// profile at \p Profile. Returns 0, or -1 with errno set.
int lprofRelocateValues(ProfArray *Values, const char *Profile);

/// Appends to \p Result the sum of \p Values and the sound value data at \p
/// Stored. Returns 0, or -1 with errno set.
int lprofAddValues(ProfArray *Result, const char *Stored, uint64_t StoredSize,
                   const ProfArray *Values);

/// Likewise, with nothing stored.
int lprofSerializeValues(ProfArray *Result, const ProfArray *Values);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTOREDVALUES_H
