//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares RawProfileSum, the running total of the raw profiles
/// that share a layout.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_RAWPROFILESUM_H
#define LLVM_LIB_PROFILEDATA_RAWPROFILESUM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ProfileData/InstrProf.h"
#include <cstdint>
#include <vector>

namespace llvm {

/// Adds up the counter and bitmap sections of raw profiles, element by element.
///
/// The sums must never overflow, since that could not be traced to a function
/// and a file. So the largest count that they may be added to is noted, and a
/// profile that might not fit on top of it is refused.
class RawProfileSum {
public:
  enum class CounterKind { Native, Swapped, CoverageByte };

  /// The counters and bitmap bytes of one record.
  struct Slice {
    uint32_t FirstCounter, NumCounters;
    uint32_t FirstBitmapByte, NumBitmapBytes;
  };

  /// Returns true if \p Record leaves enough room to be kept in a sum, and then
  /// makes sure that the sum fits on top of it.
  bool reserveFor(const InstrProfRecord &Record);

  /// Adds one profile, times \p Weight. Returns false, and adds nothing, if a
  /// counter may exceed \p MaxCounter or a sum may overflow.
  bool add(StringRef Counters, StringRef Bitmap, CounterKind Kind,
           uint64_t Weight, uint64_t MaxCounter);

  /// Returns true if addTo would change nothing.
  bool isZero(const Slice &S) const;

  /// Returns false if a count had to be saturated.
  bool addTo(InstrProfRecord &Record, const Slice &S) const;

  bool empty() const { return Counts.empty(); }

  /// Starts again from zero, once the sums have been added to their records.
  void clear() {
    Counts.clear();
    Bits.clear();
  }

private:
  std::vector<uint64_t> Counts;
  std::vector<uint8_t> Bits;
  /// No sum in Counts is greater than this.
  uint64_t MaxSum = 0;
  /// No count in a record given to reserveFor was greater than this.
  uint64_t MaxBase = 0;
};

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_RAWPROFILESUM_H
