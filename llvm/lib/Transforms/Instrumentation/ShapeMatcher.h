//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares the matching of a function's branches, selects and value
/// sites to those that it had in training.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_SHAPEMATCHER_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_SHAPEMATCHER_H

#include "FunctionShape.h"

namespace llvm {

/// For each element of a new list, its index in the old one.
using Matching = std::vector<std::optional<unsigned>>;

/// Returns the counts of each step of \p New, which are empty if it has no
/// match. A case that is new to its switch has no count.
std::vector<SmallVector<std::optional<uint64_t>, 2>>
carryCountsOver(const FunctionShape &Old, const FunctionShape::Counts &Counts,
                const FunctionShape &New);

Matching matchSites(ArrayRef<uint8_t> Old, ArrayRef<uint8_t> New);

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_SHAPEMATCHER_H
