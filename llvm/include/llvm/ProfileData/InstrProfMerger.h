//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares InstrProfMerger, which adds profiles to an
/// InstrProfWriter, each whole or not at all, from any number of threads.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_INSTRPROFMERGER_H
#define LLVM_PROFILEDATA_INSTRPROFMERGER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ProfileData/InstrProfCorrelator.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace llvm {

struct IndexedCache;
class IndexedMemProfReader;
class InstrProfWriter;
class MemoryBuffer;
class MergeTarget;
class RawProgramCache;

/// Adds many profiles to one InstrProfWriter.
///
/// After finish(), the writer holds what it would hold if each record of each
/// input had been passed to InstrProfWriter::addRecord, in any order. Until
/// then, only its heap data may be used.
///
/// The first raw or indexed profile of a program costs a lookup of each name.
/// A further one that the same worker reads costs a pass over its bytes.
class InstrProfMerger {
public:
  /// Workers call the functions from their own threads.
  struct Config {
    /// Reports a function whose record could not be added in full. For a
    /// program with several runs, that may be said once for all of them.
    std::function<void(Error, StringRef Input, StringRef Function)> Warn;
    /// If set, reports a static function of which one program has two, with one
    /// name and one hash. Their counts are added together.
    std::function<void(StringRef Input, StringRef Function)> WarnOfNamesake;
    /// If set, gives the name that a function has in the writer.
    std::function<StringRef(StringRef)> Remap;

    /// As for InstrProfReader::create.
    const InstrProfCorrelator *Correlator = nullptr;
    const object::BuildIDFetcher *BIDFetcher = nullptr;
    InstrProfCorrelator::ProfCorrelatorKind BIDFetcherCorrelatorKind =
        InstrProfCorrelator::NONE;

    /// Inputs whose getCounterKind is another are refused. By default it is
    /// that of the first input with a record.
    std::optional<InstrProfKind> CounterKind;
    bool KeepVTableNames = false;
    /// A worker remembers the layouts of raw profiles until they have this many
    /// records, or twice as many as there are functions if that is more.
    size_t MinCacheRecords = 1 << 19;
  };

  /// The part of \p Kind that says what a counter means.
  LLVM_ABI static InstrProfKind getCounterKind(InstrProfKind Kind);

  /// A profile that has been checked to its end. None of it has been added.
  class LLVM_ABI Input {
  public:
    virtual ~Input();
    /// Heap data is for the caller to add.
    virtual const IndexedMemProfReader *getHeapData() const { return nullptr; }
    /// Adds the rest, with counts times \p Weight. A function of a raw profile
    /// with a count that no run could reach is left out, with a warning.
    virtual void add(uint64_t Weight) = 0;
  };

  /// Reads inputs for one thread, one at a time.
  class Worker {
  public:
    LLVM_ABI explicit Worker(InstrProfMerger &Merger);
    /// Gives the writer the counts that it has been adding up.
    LLVM_ABI ~Worker();

    /// Takes any format that InstrProfReader does. \p MayRecur is false if no
    /// more runs of this program will come, which only saves memory.
    LLVM_ABI Expected<std::unique_ptr<Input>>
    read(std::unique_ptr<MemoryBuffer> Buffer, bool MayRecur = true);

    /// The number of raw profiles whose names did not have to be decoded.
    LLVM_ABI uint64_t getNumFurtherRuns() const;

  private:
    MergeTarget &Target;
    std::unique_ptr<RawProgramCache> Programs;
    std::unique_ptr<IndexedCache> Indexed;
  };

  LLVM_ABI InstrProfMerger(InstrProfWriter &Writer, Config Cfg);
  LLVM_ABI ~InstrProfMerger();

  /// Completes the writer. No worker may be left.
  LLVM_ABI void finish();

private:
  std::unique_ptr<MergeTarget> Target;
};

} // namespace llvm

#endif // LLVM_PROFILEDATA_INSTRPROFMERGER_H
