//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares ProfileMatcher, which finds a function's records in an
/// indexed profile even if its file was compiled by another path in training.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_PROFILEMATCHER_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_PROFILEMATCHER_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ProfileData/InstrProfUse.h"
#include <optional>
#include <vector>

namespace llvm {

class IndexedInstrProfReader;

/// Whether a record's counters are those of a function, and if so whether its
/// hash has a file's tag.
enum class RecordFit { None, Untagged, Tagged };

struct ProfileMatch {
  pgo_use::Outcome Result = pgo_use::Outcome::NoProfile;
  /// The records to apply, or else those that go unused.
  std::vector<NamedInstrProfRecord> Records = {};
  /// Whether they are the function's, under another name than it has now.
  bool IsMoved = false;

  /// Returns the most that the counters of one record add up to.
  uint64_t getLargestTotal() const;
};

/// Looks up the functions of one module.
///
/// A function that is found by its name takes constant time. The first static
/// function that is not, or that has changed, takes one pass over the names in
/// the profile, which serves for all the others.
class ProfileMatcher {
public:
  using FitFn = function_ref<RecordFit(const NamedInstrProfRecord &)>;

  ProfileMatcher(const Module &M, IndexedInstrProfReader &Reader, bool IsCS);

  /// \p Name and \p DeprecatedName are what \p F would now be profiled as.
  ProfileMatch find(const Function &F, StringRef Name, StringRef DeprecatedName,
                    FitFn Fit);

  /// Returns what a vtable that would now be profiled as \p Name was called.
  std::string getTrainedVTableName(StringRef Name);

private:
  /// How likely a file of the profile is to be this module: the components at
  /// the ends of their paths that agree, and the static functions they share.
  using Likeness = std::pair<unsigned, unsigned>;

  ProfileMatch lookup(StringRef Name, StringRef DeprecatedName = "");
  bool hasOwnTag(ArrayRef<NamedInstrProfRecord> Records) const;
  ProfileMatch selectFitting(ProfileMatch Named, FitFn Fit) const;
  ProfileMatch selectFile(std::vector<ProfileMatch> Files, FitFn Fit) const;
  ProfileMatch selectByPath(std::vector<ProfileMatch> Files, FitFn Fit) const;
  void search();

  const Module &M;
  IndexedInstrProfReader &Reader;
  bool IsCS;
  SmallVector<uint16_t> Tags;

  bool HasSearched = false;
  bool IsMalformed = false;
  /// For each static function, its names in the profile, with any path.
  StringMap<SmallVector<StringRef, 1>> Namesakes;
  StringMap<Likeness> Paths;
  Likeness Likeliest;
  /// False if the profile has none of the module's external functions.
  bool IsTrained = true;
  /// The likeliest path, if there is only one.
  std::optional<StringRef> TrainedPath;
};

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_PROFILEMATCHER_H
