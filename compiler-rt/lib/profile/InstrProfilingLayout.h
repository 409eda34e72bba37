//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The parts of this module's raw profile that are the same in every run:
/// writing them, and recognizing them in a file.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGLAYOUT_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGLAYOUT_H

#include "InstrProfilingInternal.h"
#include "InstrProfilingSnapshot.h"

/// Where the sections are, from the start of the header.
typedef struct ProfLayout {
  __llvm_profile_header Header;
  uint64_t Data;
  uint64_t Counters;
  uint64_t Names;
  uint64_t VTables;
  uint64_t VNames;
  uint64_t Values;
} ProfLayout;

const ProfLayout *lprofGetLayout(void);

/// Writes all that lies between the header and the value data, with the counts
/// of \p Snapshot. Returns 0, or -1 with errno set.
int lprofWriteSections(ProfDataWriter *Writer, const ProfSnapshot *Snapshot);

/// Returns true if the header at \p Profile is one of this module's, and the
/// sections that it describes fit into \p Size bytes.
int lprofIsOwnHeader(const char *Profile, uint64_t Size);

/// Returns true if those sections are this module's too, and sound.
int lprofHasOwnSections(const char *Profile);

/// Returns how far this module lies above the run that wrote \p Profile first.
uintptr_t lprofGetSlide(const char *Profile);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGLAYOUT_H
