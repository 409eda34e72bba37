//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Adding a snapshot to a file, in such a way that a reader sees all of it or
/// none of it, wherever the process is killed and whichever write fails.
///
/// A raw file is a sequence of profiles with optional zeros between them. So
///
/// - a file can be made longer at any time, and
/// - a filler, the header of a profile that has nothing but padding, hides the
///   bytes after it from every reader.
///
/// New data is written where it is hidden, and a single write within one page,
/// which a kill cannot tear, then reveals it.
///
/// The caller holds the lock on the file. Unless noted, the functions return 0,
/// or -1 with errno set.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTORE_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTORE_H

#include "InstrProfilingLayout.h"

/// Writes a whole profile to \p Stream, which need not be seekable.
int lprofStreamProfile(FILE *Stream, const ProfSnapshot *Snapshot);

/// Appends a profile to a file of \p *Offset bytes, at a multiple of \p
/// Alignment, and sets \p *Offset to where it starts.
int lprofAppendProfile(int Fd, uint64_t *Offset, uint64_t Alignment,
                       const ProfSnapshot *Snapshot);

/// Adds \p Snapshot to the one profile in the file, or to none. Returns 1, with
/// the file untouched, if that is not a sound profile of this module.
int lprofMergeProfile(int Fd, const ProfSnapshot *Snapshot);

int lprofWriteAt(int Fd, const void *Data, size_t Size, uint64_t Offset);

/// Fails if a file may not be this long. Trying would kill the process.
int lprofCheckFileSize(uint64_t Size);

/// Shortens a file after a failure. Leaves errno as it is.
void lprofRollBack(int Fd, uint64_t Size);

/// Returns where a header goes that follows \p Offset. It will be in one page.
uint64_t lprofPlaceHeader(uint64_t Offset);

/// Returns a filler that hides the bytes from \p Offset, its own, up to \p End.
/// It is valid until the next call.
const __llvm_profile_header *lprofGetFiller(uint64_t Offset, uint64_t End);

/// Makes a file that ends at \p Offset, or has only zeros from there, \p End
/// bytes long, and hides all that follows \p Offset.
int lprofAddHiddenSpace(int Fd, uint64_t Offset, uint64_t End);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGSTORE_H
