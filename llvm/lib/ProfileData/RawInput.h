//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares how InstrProfMerger reads files of raw profiles.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_RAWINPUT_H
#define LLVM_LIB_PROFILEDATA_RAWINPUT_H

#include "MergeTarget.h"
#include "RawProfileLayout.h"
#include <map>

namespace llvm {

struct RawProgram;

/// The programs whose runs one thread is adding up.
class RawProgramCache {
public:
  explicit RawProgramCache(MergeTarget &Target);
  /// Flushes them all.
  ~RawProgramCache();

  using ProgramMap =
      std::multimap<RawProfileShape, std::unique_ptr<RawProgram>>;

  /// Flushes and forgets the program \p Done, and all if there are too many.
  void trim(std::optional<ProgramMap::iterator> Done);

  MergeTarget &Target;
  ProgramMap Programs;
  size_t NumRecords = 0;
  uint64_t NumFurtherRuns = 0;

  /// The correlator that was last found by binary ID, and that ID.
  std::unique_ptr<InstrProfCorrelator> Fetched;
  std::vector<object::BuildID> FetchedIds;

private:
  void flush(ProgramMap::iterator It);
};

/// \p Buffer must have the magic number of a raw profile.
Expected<std::unique_ptr<InstrProfMerger::Input>>
readRawInput(RawProgramCache &Cache, std::unique_ptr<MemoryBuffer> Buffer,
             bool MayRecur);

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_RAWINPUT_H
