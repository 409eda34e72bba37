//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A stamp is a mark on a file that any change to the file removes. It is kept
/// in the digits of the modification time below a millisecond. A file system
/// that has no such digits, or a file that is another user's, never has a
/// stamp.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTAMP_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTAMP_H

#include <stdint.h>

void lprofStamp(int Fd, uint64_t Key);

/// Returns the age in seconds of the stamp made with \p Key, or -1 if there is
/// none. One changed file in a million appears to have it.
int64_t lprofGetStampAge(int Fd, uint64_t Key);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTAMP_H
