//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares the parser of the files that the MemProf runtime writes.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_RAWMEMPROFRUN_H
#define LLVM_PROFILEDATA_RAWMEMPROFRUN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ProfileData/MemProfData.inc"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace llvm::memprof {

/// One dump of one process. A file can hold any number, of any processes.
struct RawMemProfRun {
  struct Context {
    /// Its AccessHistogram is null.
    MemInfoBlock Info;
    /// From the leaf to the root.
    ArrayRef<support::ulittle64_t> Addresses;
    /// As the file has it.
    StringRef Histogram = "";
  };

  uint64_t Version = MEMPROF_RAW_VERSION;
  /// The executable segments. Their Offset is that of their binary's addresses.
  SmallVector<SegmentEntry> Segments;
  std::vector<Context> Contexts;

  LLVM_ABI uint64_t getHistogramCount(const Context &C, size_t Index) const;

  /// Checks the whole of \p File, to which the result refers.
  LLVM_ABI static Expected<std::vector<RawMemProfRun>> parse(StringRef File);
};

inline ArrayRef<uint8_t> getBuildId(const SegmentEntry &Segment) {
  return ArrayRef(Segment.BuildId, Segment.BuildIdSize);
}

/// Returns \p Id in hexadecimal, or "<None>".
LLVM_ABI std::string getBuildIdString(ArrayRef<uint8_t> Id);

} // namespace llvm::memprof

#endif // LLVM_PROFILEDATA_RAWMEMPROFRUN_H
