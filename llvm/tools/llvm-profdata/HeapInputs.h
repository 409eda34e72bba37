//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares HeapInputs, which takes the heap profiles of a merge.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_LLVM_PROFDATA_HEAPINPUTS_H
#define LLVM_TOOLS_LLVM_PROFDATA_HEAPINPUTS_H

#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/ProfileData/MemProfReader.h"
#include <mutex>

namespace llvm {

/// One of these serves all threads, so that raw profiles share their binaries.
/// An input is added whole or not at all.
class HeapInputs {
public:
  HeapInputs(ArrayRef<std::string> BinaryPaths,
             const object::BuildIDFetcher *Fetcher)
      : Binaries(std::in_place, BinaryPaths, Fetcher) {}

  /// Returns true for a raw or YAML heap profile.
  static bool hasFormat(const MemoryBuffer &Buffer);

  /// Opens the named binaries, if \p Buffer needs them. A failure is no fault
  /// of that input, so no failure mode should pass over it.
  Error openBinariesFor(const MemoryBuffer &Buffer);

  /// Adds a raw or YAML profile. Threads may share \p Writer.
  Error add(std::unique_ptr<MemoryBuffer> Buffer, uint64_t Weight,
            InstrProfWriter &Writer);
  /// Adds the heap data of an indexed profile.
  Error add(const IndexedMemProfReader &Reader, uint64_t Weight,
            InstrProfWriter &Writer);

  /// Gives \p Writer the raw profiles, and warns of frames that are lost.
  Error finish(InstrProfWriter &Writer);

  /// Return what the output needs in order to keep all that the inputs had.
  memprof::IndexedVersion getNeededVersion() const { return NeededVersion; }
  bool needsFullSchema() const { return NeedsFullSchema; }

private:
  Error addRaw(MemoryBufferRef File, uint64_t Weight);
  Error addSymbolized(memprof::IndexedMemProfData Data,
                      const memprof::DataAccessProfData *Accesses,
                      memprof::IndexedVersion Version, uint64_t Weight,
                      InstrProfWriter &Writer);

  std::mutex Lock;
  std::optional<memprof::ProfiledBinaries> Binaries;
  std::optional<memprof::RawMemProfSum> Raw;
  std::string LastRawName;
  memprof::IndexedVersion NeededVersion = memprof::Version3;
  bool NeedsFullSchema = false;
};

} // namespace llvm

#endif // LLVM_TOOLS_LLVM_PROFDATA_HEAPINPUTS_H
