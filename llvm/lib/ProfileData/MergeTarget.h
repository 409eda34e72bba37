//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares MergeTarget, through which the threads of a merge share
/// one writer, so that memory does not grow with their number.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_MERGETARGET_H
#define LLVM_LIB_PROFILEDATA_MERGETARGET_H

#include "llvm/ADT/SmallString.h"
#include "llvm/ProfileData/InstrProfMerger.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include <array>
#include <mutex>
#include <shared_mutex>

namespace llvm {

/// All that an input has but its records.
struct InputExtras {
  InstrProfKind Kind = InstrProfKind::Unknown;
  /// A profile without records can be merged with any.
  bool HasRecords = false;
  std::vector<object::BuildID> BinaryIds;
  std::vector<std::string> VTableNames;
  SmallVector<TemporalProfTraceTy, 0> Traces;
  uint64_t TraceStreamSize = 0;

  /// Notes a profile of the input. A raw file can have several.
  Error addKind(InstrProfKind Next, bool NextHasRecords);
};

class MergeTarget {
public:
  using Function = StringMapEntry<InstrProfWriter::ProfilingData>;

  /// Finds the functions of many names, a batch at a time. A function that gets
  /// no record in the end is not left in the writer.
  class Lookup {
  public:
    struct Result {
      /// Of the name before it was remapped.
      uint64_t NameHash;
      /// Null for an empty name.
      Function *Found;
    };

    Lookup(MergeTarget &Target, size_t ExpectedNames);
    void add(StringRef Name);
    /// Returns a result for each call of add().
    ArrayRef<Result> getResults() {
      flush();
      return Results;
    }
    std::vector<Result> take();

  private:
    void flush();

    MergeTarget &Target;
    /// The names of the batch, end to end.
    SmallString<8192> Chars;
    SmallVector<size_t, 64> Sizes;
    std::vector<Result> Results;
  };

  MergeTarget(InstrProfWriter &Writer, InstrProfMerger::Config Cfg)
      : Cfg(std::move(Cfg)), Writer(Writer),
        CounterKind(this->Cfg.CounterKind) {}

  /// Fails if the records of an input cannot be added to the others.
  Error admit(const InputExtras &Extras);
  void addExtras(InputExtras &Extras);
  /// Moves from \p Record if it is the first of its kind. Warns if \p F is
  /// null.
  void addRecord(Function *F, uint64_t Hash, InstrProfRecord &&Record,
                 uint64_t Weight, StringRef Input);
  /// Adds the shapes of an input that has \p Functions.
  template <class ShapesT>
  void addShapes(const ShapesT &Shapes, ArrayRef<Lookup::Result> Functions) {
    if (!Shapes.empty())
      addEachShape([&](ShapeVisitor Visit) { Shapes.forEach(Visit); },
                   Functions);
  }
  size_t getNumFunctions();
  void finish();

  const InstrProfMerger::Config Cfg;

private:
  void addEachShape(function_ref<void(ShapeVisitor)> ForEach,
                    ArrayRef<Lookup::Result> Functions);

  InstrProfWriter &Writer;
  /// Guards which functions there are.
  std::shared_mutex TableLock;
  /// Each guards the records of the functions whose addresses lead to it.
  struct alignas(64) RecordLock : std::mutex {};
  std::array<RecordLock, 251> RecordLocks;

  /// Guards the rest.
  std::mutex ExtrasLock;
  std::optional<InstrProfKind> CounterKind;
  InputExtras Total;
};

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_MERGETARGET_H
