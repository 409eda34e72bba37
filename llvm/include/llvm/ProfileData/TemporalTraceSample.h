//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares TemporalTraceSample, which picks the temporal traces that
/// a profile keeps.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_TEMPORALTRACESAMPLE_H
#define LLVM_PROFILEDATA_TEMPORALTRACESAMPLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/Compiler.h"
#include <map>

namespace llvm {

/// A sample of traces that does not depend on the order in which they come.
///
/// Each trace draws a number from a hash of its content and of how many equal
/// traces came before it, and those with the lowest numbers are kept. A trace
/// from a sample stands for several runs, which divide its number.
class TemporalTraceSample {
public:
  TemporalTraceSample(uint64_t MaxTraces, uint64_t MaxLength)
      : MaxTraces(MaxTraces), MaxLength(MaxLength) {}

  /// Adds \p Traces, which were sampled from \p StreamSize runs.
  LLVM_ABI void add(ArrayRef<TemporalProfTraceTy> Traces, uint64_t StreamSize);

  /// The traces that are kept, sorted by their content.
  LLVM_ABI SmallVector<TemporalProfTraceTy> getTraces() const;
  uint64_t getStreamSize() const { return TotalStreamSize; }

private:
  uint64_t MaxTraces, MaxLength, TotalStreamSize = 0;
  std::multimap<double, TemporalProfTraceTy> Kept;
  /// How often each hash has come.
  std::map<uint64_t, uint64_t> Copies;
};

} // namespace llvm

#endif // LLVM_PROFILEDATA_TEMPORALTRACESAMPLE_H
