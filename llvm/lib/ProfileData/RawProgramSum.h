//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares RawProgramSum, the running total of the raw profiles of
/// one program.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_RAWPROGRAMSUM_H
#define LLVM_LIB_PROFILEDATA_RAWPROGRAMSUM_H

#include "MergeTarget.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ProfileData/ValueDataView.h"

namespace llvm {

/// What differs between the runs of a program.
struct RawRun {
  /// These sections, as they are in the file.
  StringRef Counters, Bitmap;

  struct Site {
    uint32_t ValueRecord;
    /// Among the sites of the whole program.
    uint32_t Index;
    uint32_t NumValues;
  };
  /// The sites that have values, and those values, with hashes for addresses.
  std::vector<Site> Sites;
  std::vector<InstrProfValueData> Values;

  /// Appends the values of a record. \p Resolve takes a kind and a value.
  template <class ResolveFn>
  void addValues(uint32_t ValueRecord, uint32_t FirstSite,
                 const ValueDataView &View, ResolveFn Resolve) {
    View.forEachSite(
        [&](uint32_t Kind, uint32_t, ArrayRef<InstrProfValueData> Stored) {
          if (!Stored.empty())
            Sites.push_back({ValueRecord, FirstSite, uint32_t(Stored.size())});
          ++FirstSite;
          for (auto [Value, Count] : Stored)
            Values.push_back({Resolve(Kind, Value), Count});
        });
  }
};

/// Adds up runs section by section, and makes records of them only at the end.
class RawProgramSum {
public:
  enum class CounterKind { Native, Swapped, CoverageByte };

  struct Record {
    MergeTarget::Function *Function;
    uint64_t Hash;
    uint64_t FirstCounter, FirstBitmapByte;
    uint32_t NumCounters, NumBitmapBytes;
  };

  /// A record that has value sites.
  struct ValueRecord {
    size_t Record;
    uint32_t FirstSite;
    uint16_t NumSites[IPVK_Last + 1];
  };

  RawProgramSum(MergeTarget &Target, CounterKind Kind, uint64_t MaxCounter,
                size_t NumRecords)
      : Target(Target), Kind(Kind), MaxCounter(MaxCounter) {
    Records.reserve(NumRecords);
  }

  /// Describes the program's next function. To be done before any run is added.
  void addRecord(const Record &R, ArrayRef<uint16_t> NumSites);
  ArrayRef<Record> getRecords() const { return Records; }
  ArrayRef<ValueRecord> getValueRecords() const { return ValueRecords; }
  size_t getNumSites() const { return Sites.size(); }

  void add(const RawRun &Run, uint64_t Weight, StringRef Input);

  /// Gives the total to the target. Nothing may be added after that.
  void flush();

private:
  bool addCountersAtOnce(StringRef Counters, uint64_t Weight);
  /// Returns the records that are left out, in order.
  std::vector<size_t> addCountersWithCare(StringRef Counters, uint64_t Weight,
                                          StringRef Input);
  void warn(const Record &R, Error E, StringRef Input) const;

  MergeTarget &Target;
  CounterKind Kind;
  /// A record with a greater counter has been damaged.
  uint64_t MaxCounter;
  std::vector<Record> Records;
  std::vector<ValueRecord> ValueRecords;

  std::vector<uint64_t> Counts;
  std::vector<uint8_t> Bits;
  std::vector<InstrProfValueSiteRecord> Sites;
  /// No sum in Counts is greater than this.
  uint64_t MaxSum = 0;
  uint64_t NumRuns = 0;
  /// How many runs each record was left out of.
  DenseMap<size_t, uint64_t> NumLeftOut;
  std::string LastInput;
};

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_RAWPROGRAMSUM_H
