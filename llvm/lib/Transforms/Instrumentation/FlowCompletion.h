//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares the inference of counts for the parts of an edited
/// function that its profile says nothing about.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FLOWCOMPLETION_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FLOWCOMPLETION_H

#include "FlowGraph.h"

namespace llvm {

/// What still holds of a profile.
struct KnownFlow {
  uint64_t EntryCount = 0;
  /// The counts of some branches. An edge that has none is new.
  DenseMap<const Instruction *, SmallVector<std::optional<uint64_t>, 2>>
      Branches;
  /// If all other branches are new: how much FunctionShape::Work has grown.
  std::optional<unsigned> NewWork;
};

/// Fills in the blocks and branches of \p Counts. Known counts stay as they
/// are. A new edge gets more than \p ColdCount if there is that much flow to
/// share. A branch is left out if the static heuristics know as much.
void completeFlow(Function &F, const KnownFlow &Known, uint64_t ColdCount,
                  FlowCounts &Counts);

/// Returns how often a new select that runs \p Total times is true, if there is
/// anything to go by.
std::optional<uint64_t> guessTrueCount(const SelectInst &Select,
                                       uint64_t Total);

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FLOWCOMPLETION_H
