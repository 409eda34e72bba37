//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares IndexedProgram, which adds up indexed profiles that have
/// the same records in the way that the runs of a program are added.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_INDEXEDPROGRAM_H
#define LLVM_LIB_PROFILEDATA_INDEXEDPROGRAM_H

#include "RawProgramSum.h"
#include "llvm/ProfileData/IndexedRecordView.h"

namespace llvm {

class IndexedInstrProfReader;

/// The records of an indexed profile, as the sections of a run.
struct IndexedRun {
  std::vector<uint64_t> Counts;
  std::vector<uint8_t> Bitmap;
  RawRun Run;

  /// A record that no raw profile could hold, such as a mark of hotness.
  struct Exception {
    MergeTarget::Function *Function;
    IndexedRecordView View;
  };
  std::vector<Exception> Exceptions;
};

/// Partial merges of one program list the same records in the same order. For
/// each after the first, a name costs one comparison and no lookup.
class IndexedProgram {
public:
  /// Checks all of a profile, and puts its records in \p Run.
  static Expected<std::unique_ptr<IndexedProgram>>
  read(MergeTarget &Target, const IndexedInstrProfReader &Reader,
       IndexedRun &Run);

  /// Does the same for a further profile. Returns false if that has other
  /// records, or is damaged.
  bool match(const IndexedInstrProfReader &Reader, IndexedRun &Run) const;

  void add(const IndexedRun &Run, uint64_t Weight, StringRef Input);

  ArrayRef<MergeTarget::Lookup::Result> getFunctions() const {
    return Functions;
  }

  IndexedProgram(MergeTarget &Target, size_t NumFunctions);
  /// Gives the total to the target.
  ~IndexedProgram() { Sum.flush(); }

private:
  MergeTarget &Target;
  /// One for each entry of the table.
  std::vector<MergeTarget::Lookup::Result> Functions;
  RawProgramSum Sum;
};

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_INDEXEDPROGRAM_H
