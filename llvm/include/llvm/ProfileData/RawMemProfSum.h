//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares RawMemProfSum, which symbolizes raw heap profiles and
/// adds them up.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_RAWMEMPROFSUM_H
#define LLVM_PROFILEDATA_RAWMEMPROFSUM_H

#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/Symbolize/SymbolizableModule.h"
#include "llvm/ProfileData/IndexedMemProfData.h"
#include "llvm/ProfileData/ProfiledBinaries.h"
#include "llvm/ProfileData/RawMemProfRun.h"
#include "llvm/Support/Compiler.h"
#include <deque>

namespace llvm::memprof {

/// An address of a binary is symbolized once, wherever each run has loaded it.
/// Adding a run then takes one lookup for each of its frames, and memory for
/// only the contexts that are new.
class RawMemProfSum {
public:
  /// Returns the binary with a build ID, or null.
  using FindBinaryFn =
      function_ref<symbolize::SymbolizableModule *(ArrayRef<uint8_t>)>;

  /// The details are the names of functions and the histograms of accesses,
  /// which no indexed profile has.
  explicit RawMemProfSum(bool KeepDetails = false) : KeepDetails(KeepDetails) {}

  /// Adds all of \p Runs, or none if one has no binary among \p Known.
  LLVM_ABI Error add(ArrayRef<RawMemProfRun> Runs, ProfiledBinaries &Known,
                     uint64_t Weight = 1);
  LLVM_ABI void add(const RawMemProfRun &Run, FindBinaryFn FindBinary,
                    uint64_t Weight = 1);

  uint64_t getNumRuns() const { return NumRuns; }
  size_t getNumContexts() const { return Contexts.size(); }

  /// Says how many frames could not be attributed, and where they were. The
  /// result is empty if there were none.
  LLVM_ABI std::string describeLosses(const ProfiledBinaries &Known) const;

  /// Returns the sum, after which nothing can be added. The contexts of a
  /// single run keep their order. The histograms belong to this object.
  LLVM_ABI Expected<IndexedMemProfData> takeData();

  /// Needs the details.
  StringRef getName(GlobalValue::GUID Function) const {
    return Names.at(Function);
  }

private:
  /// What is known of an address.
  struct Location {
    /// From the innermost. There are none if it is dropped from all stacks.
    SmallVector<FrameId, 2> Frames;
    /// If it is neither attributed nor the runtime's, the count to add it to.
    uint64_t *NumLost = nullptr;
    /// How many of its frames are not known to be call sites, from the first.
    unsigned NumUnrecorded = ~0U;
  };

  struct Binary {
    DenseMap<uint64_t, Location *> Locations;
    uint64_t NumLost = 0;
  };

  struct Context {
    IndexedAllocationInfo Site;
    const Location *Leaf;
  };

  /// A context of the run that is being added.
  struct Pending {
    const RawMemProfRun::Context *Raw;
    SmallVector<Location *, 64> Stack;
    SmallVector<FrameId, 64> Frames;
    CallStackId Id;
    size_t Index;
  };

  void addBatch(MutableArrayRef<Pending> Batch, const RawMemProfRun &Run,
                uint64_t Weight);
  Location &locate(const RawMemProfRun &Run, uint64_t Address,
                   FindBinaryFn FindBinary);
  void symbolize(symbolize::SymbolizableModule &Module, uint64_t Address,
                 Location &Result);
  void recordCallSites(ArrayRef<Location *> Stack);
  void addHistogram(size_t Index, const RawMemProfRun &Run,
                    const RawMemProfRun::Context &C);

  bool KeepDetails;
  /// By build ID.
  StringMap<Binary> Binaries;
  std::deque<Location> Locations;

  /// The first call stacks are those of the contexts.
  IndexedMemProfData Data;
  std::deque<Context> Contexts;
  MapVector<GlobalValue::GUID, SmallVector<const Location *>> CallSites;

  DenseMap<GlobalValue::GUID, std::string> Names;
  std::vector<std::vector<uint64_t>> Histograms;

  uint64_t NumRuns = 0, NumFrames = 0, NumLostContexts = 0;
};

} // namespace llvm::memprof

#endif // LLVM_PROFILEDATA_RAWMEMPROFSUM_H
