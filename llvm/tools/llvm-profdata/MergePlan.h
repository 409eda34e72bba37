//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares what a merge decides from the headers of its inputs.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_LLVM_PROFDATA_MERGEPLAN_H
#define LLVM_TOOLS_LLVM_PROFDATA_MERGEPLAN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ProfileData/InstrProf.h"
#include <cstddef>
#include <optional>
#include <vector>

namespace llvm {

struct MergeStep {
  /// The index of the file to add.
  size_t Input;
  /// False if no later step of this thread has a run of the same program.
  bool MayRecur;
};

struct MergePlan {
  /// A thread pays for a program's names once, and that takes as long as adding
  /// dozens of further runs. So the raw profiles of one program follow each
  /// other on one thread, unless there are enough to be worth paying again.
  std::vector<std::vector<MergeStep>> Threads;

  /// The kind of counter that most inputs have, or the first of those that tie.
  /// One stray file must not decide that all the others are refused.
  std::optional<InstrProfKind> CounterKind;
};

/// Plans for 1 to \p MaxThreads threads.
MergePlan planMerge(ArrayRef<StringRef> Files, unsigned MaxThreads);

} // namespace llvm

#endif // LLVM_TOOLS_LLVM_PROFDATA_MERGEPLAN_H
