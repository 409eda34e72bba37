//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares StaleProfiles, which recovers the profile of a function
/// that has been edited or renamed since training.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_STALEPROFILES_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_STALEPROFILES_H

#include "CounterLayout.h"
#include "FunctionShape.h"
#include "ProfileMatcher.h"
#include "llvm/ProfileData/ShapeTable.h"

namespace llvm {

/// Serves one module. A function whose hash fits costs nothing.
class StaleProfiles {
public:
  StaleProfiles(IndexedInstrProfReader &Reader, ProfileMatcher &Matcher,
                uint64_t ColdCount);

  /// Returns a profile for \p F as it is now, if enough of it matches one of
  /// the records of a hash mismatch. \p Match is then changed to say so.
  /// \p NumSelects is the number of selects that would now have counters.
  std::optional<ExactProfile> recover(Function &F, ProfileMatch &Match,
                                      unsigned NumSelects,
                                      const ValueProfileCollector &Sites);

  /// Returns the records that \p F had under another name, if there is no
  /// doubt. The first function that seems renamed takes a pass over all names.
  ProfileMatch findRenamed(Function &F, ProfileMatcher::FitFn Fit);

private:
  std::optional<FunctionShape>
  getShape(const NamedInstrProfRecord &Record) const;
  uint32_t getChangeOfCallees(const Function &Caller);

  IndexedInstrProfReader &Reader;
  ProfileMatcher &Matcher;
  StoredShapes Shapes;
  /// A function that was cold stays unprofiled, as its new code may not be.
  uint64_t ColdCount;
  DenseMap<const Function *, uint32_t> ChangesOfCallees;
  /// Each name of the profile after the hash of its symbol, in order.
  std::vector<std::pair<uint32_t, StringRef>> Names;
};

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_STALEPROFILES_H
