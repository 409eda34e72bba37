//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares the division of a merge's inputs among threads.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_LLVM_PROFDATA_MERGEPLAN_H
#define LLVM_TOOLS_LLVM_PROFDATA_MERGEPLAN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstddef>
#include <vector>

namespace llvm {

struct MergeStep {
  /// The index of the file to add.
  size_t Input;
  /// False if no later step of this thread has a run of the same program.
  bool MayRecur;
};

/// Returns the steps of each of 1 to \p MaxThreads threads, in input order.
///
/// A thread pays for a program's names once, and that takes as long as adding
/// dozens of further runs. So the raw profiles of one program stay together,
/// unless there are enough to make it worth paying again. The plan looks only
/// at the files' headers, and is the same each time.
std::vector<std::vector<MergeStep>> planMerge(ArrayRef<StringRef> Files,
                                              unsigned MaxThreads);

} // namespace llvm

#endif // LLVM_TOOLS_LLVM_PROFDATA_MERGEPLAN_H
