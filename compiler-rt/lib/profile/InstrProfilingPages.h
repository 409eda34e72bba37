//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Reading and clearing counters at the cost of the pages that were written.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGPAGES_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGPAGES_H

#include <stddef.h>

/// Returns 0 to go on.
typedef int ProfPageVisitor(void *Context, size_t Offset, size_t Size);

/// Calls \p Visit, in order, for the parts of a private mapping that may have
/// been written. Returns its first result that is not 0.
int lprofVisitWrittenPages(const char *Begin, size_t Size,
                           ProfPageVisitor *Visit, void *Context);

/// Zeroes a private mapping that started out as zeros, and frees its pages.
void lprofZeroPages(char *Begin, size_t Size);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGPAGES_H
