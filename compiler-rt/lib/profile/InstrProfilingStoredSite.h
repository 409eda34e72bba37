//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Adding a run's values to those of one site, of which a file can hold only
/// 255.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTOREDSITE_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTOREDSITE_H

#include "InstrProfiling.h"
#include "InstrProfilingSnapshot.h"

#define INSTR_PROF_VALUE_PROF_DATA
#include "profile/InstrProfData.inc"

typedef struct ProfSite {
  InstrProfValueData Values[INSTR_PROF_MAX_NUM_VAL_PER_SITE];
  uint32_t Size;
} ProfSite;

/// Adds one run's values to \p Site, keeping its total exact.
///
/// When the site is full, the rarest values give their counts to the value 0,
/// which no target has. A value with more than 1/128 of this run's counts gets
/// a place even if it is the rarest so far, or it could never catch up.
void lprofAddToSite(ProfSite *Site, const ProfValue *Begin,
                    const ProfValue *End);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTOREDSITE_H
