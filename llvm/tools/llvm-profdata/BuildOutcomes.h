//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares BuildOutcomes, which gathers from a build's optimization
/// records what became of each record of a profile.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_LLVM_PROFDATA_BUILDOUTCOMES_H
#define LLVM_TOOLS_LLVM_PROFDATA_BUILDOUTCOMES_H

#include "llvm/ProfileData/InstrProfUse.h"
#include "llvm/Support/Error.h"
#include <map>
#include <optional>

namespace llvm {

namespace remarks {
struct Remark;
} // namespace remarks

class BuildOutcomes {
public:
  /// Adds a file of remarks, or all those in and below a directory.
  Error addPath(StringRef Path);

  /// Returns nothing if no function of the build asked for \p Record.
  std::optional<pgo_use::Outcome>
  lookup(const NamedInstrProfRecord &Record) const;

  /// Returns the number of functions that were compiled with a profile.
  uint64_t getNumFunctions() const { return NumFunctions; }
  /// Returns the number of different records that they name.
  uint64_t getNumRecords() const { return Outcomes.size(); }

private:
  Error addFile(StringRef Path);
  Error addRemarks(StringRef Contents);
  Error addRemark(const remarks::Remark &Remark);

  /// By the MD5 of the record's name, and its hash.
  std::map<std::pair<uint64_t, uint64_t>, pgo_use::Outcome> Outcomes;
  uint64_t NumFunctions = 0;
};

} // namespace llvm

#endif // LLVM_TOOLS_LLVM_PROFDATA_BUILDOUTCOMES_H
