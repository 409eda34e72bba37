//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file defines FunctionRecords, which holds what a writer has for one
/// function name.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_FUNCTIONRECORDS_H
#define LLVM_PROFILEDATA_FUNCTIONRECORDS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ProfileData/InstrProf.h"
#include <atomic>
#include <map>
#include <memory>

namespace llvm {

/// A map from a function's hashes to its records. Nearly every function has one
/// or two, but `main` has one for each program of a merge. A hash comes from a
/// file, and so can have any value.
class FunctionRecords {
public:
  using value_type = std::pair<uint64_t, InstrProfRecord>;

  /// IndexedInstrProf::ComputeHash of the function's name, or 0 if unknown.
  std::atomic<uint64_t> NameHash = 0;

  value_type *begin() { return Records.begin(); }
  value_type *end() { return Records.end(); }
  const value_type *begin() const { return Records.begin(); }
  const value_type *end() const { return Records.end(); }
  size_t size() const { return Records.size(); }
  bool empty() const { return Records.empty(); }

  /// Returns the record of \p Hash, and whether it has just been made.
  std::pair<value_type *, bool> try_emplace(uint64_t Hash) { // NOLINT
    size_t At = Index ? Index->try_emplace(Hash, size()).first->second
                      : find_if(Records, [&](const value_type &Record) {
                          return Record.first == Hash;
                        }) - begin();
    if (At != size())
      return {&Records[At], false};
    Records.emplace_back(Hash, InstrProfRecord());
    if (!Index && size() > MaxUnindexed)
      makeIndex();
    return {&Records.back(), true};
  }

  /// Puts the records, and the values in them, in the order in which they are
  /// stored. That of the records does not depend on the order of their arrival.
  void sortForWriting() {
    for (value_type &Record : Records)
      Record.second.sortValueData();
    if (size() < 2)
      return;
    // Any order would do. Where hashes do not collide, this one keeps the
    // files that earlier releases wrote byte for byte.
    llvm::sort(Records, less_first());
    SmallDenseMap<uint64_t, value_type *> Buckets;
    SmallVector<value_type, 1> Sorted;
    for (value_type &Record : Records) {
      if (Record.first < DenseMapInfo<uint64_t>::getTombstoneKey())
        Buckets[Record.first] = &Record;
      else
        Sorted.push_back(std::move(Record));
    }
    for (value_type *Record : make_second_range(Buckets))
      Sorted.push_back(std::move(*Record));
    Records = std::move(Sorted);
    Index.reset();
  }

private:
  static constexpr size_t MaxUnindexed = 16;

  void makeIndex() {
    Index = std::make_unique<std::map<uint64_t, size_t>>();
    for (auto [At, Record] : enumerate(Records))
      Index->try_emplace(Record.first, At);
  }

  SmallVector<value_type, 1> Records;
  std::unique_ptr<std::map<uint64_t, size_t>> Index;
};

} // namespace llvm

#endif // LLVM_PROFILEDATA_FUNCTIONRECORDS_H
