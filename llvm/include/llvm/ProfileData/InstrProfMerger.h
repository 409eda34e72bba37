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
/// InstrProfWriter and makes further runs of the same program cheap to add.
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

namespace llvm {

class InstrProfReader;
class InstrProfWriter;
class MemoryBuffer;

/// Adds the records of many profiles to one InstrProfWriter.
///
/// Once flush() is called, the writer holds what it would hold if each record
/// of each input had been passed to InstrProfWriter::addRecord in turn. Until
/// then its counts are incomplete, and no function may be removed from it.
///
/// The first raw profile of a program costs what addRecord does. Each further
/// one costs a pass over its bytes, and no work on names.
///
/// Like the writer, a merger must not be used by two threads at once.
class InstrProfMerger {
public:
  struct Config {
    /// Reports a function whose records could not be added up in full. It is
    /// called at most once for each record.
    std::function<void(Error, StringRef Input, StringRef Function)> Warn;
    /// If set, reports a static function of which one program has two, with one
    /// name and one hash. Their counts are added together.
    std::function<void(StringRef Input, StringRef Function)> WarnOfNamesake;
    /// If set, gives the name that a function has in the writer.
    std::function<StringRef(StringRef)> Remap;
    /// The layouts of raw profiles are remembered until they have this many
    /// records, or twice as many as the writer has functions if that is more.
    /// A record takes about 150 bytes, a third of what the writer spends on it.
    size_t MinCacheRecords = 1 << 19;
  };

  /// An open profile, none of which has been added to the writer yet.
  class LLVM_ABI Input {
  public:
    virtual ~Input() = 0;

    /// The reader, for all but the records: the kind of the profile and, after
    /// addRecords(), any error, binary IDs, vtable names and temporal traces.
    virtual InstrProfReader &getReader() = 0;

    /// Adds the records up to the first error, with counts times \p Weight.
    /// \p MayRecur is false if no more runs of this program will be added,
    /// which saves memory and has no effect on the result.
    virtual void addRecords(uint64_t Weight, bool MayRecur = true) = 0;
  };

  LLVM_ABI InstrProfMerger(InstrProfWriter &Writer, Config Cfg);
  LLVM_ABI ~InstrProfMerger();

  /// Opens a profile of any format, as InstrProfReader::create does. Only one
  /// input of a merger may be open at a time, and the writer's functions must
  /// be left alone until it is destroyed.
  LLVM_ABI Expected<std::unique_ptr<Input>>
  open(std::unique_ptr<MemoryBuffer> Buffer,
       const InstrProfCorrelator *Correlator = nullptr,
       const object::BuildIDFetcher *BIDFetcher = nullptr,
       InstrProfCorrelator::ProfCorrelatorKind BIDFetcherCorrelatorKind =
           InstrProfCorrelator::NONE,
       std::function<void(Error)> ReaderWarn = nullptr);

  /// Completes the writer and frees what was remembered. No input may be open.
  LLVM_ABI void flush();

  /// The number of raw profiles whose counters were added as whole arrays.
  LLVM_ABI uint64_t getNumSummedProfiles() const;

private:
  struct State;
  class PlainInput;
  template <class IntPtrT> class RawInput;

  std::unique_ptr<State> S;
};

} // namespace llvm

#endif // LLVM_PROFILEDATA_INSTRPROFMERGER_H
