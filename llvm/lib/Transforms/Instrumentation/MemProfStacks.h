//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares MemProfStacks, through which profile use reads as little
/// of a heap profile's call stacks as it can.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_MEMPROFSTACKS_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_MEMPROFSTACKS_H

#include "llvm/IR/ModuleSummaryIndex.h"
#include "llvm/ProfileData/IndexedMemProfReader.h"
#include "llvm/Transforms/Instrumentation/MemProfUse.h"

namespace llvm::memprof {

/// Returns the ID that metadata has for a source location.
uint64_t computeStackId(GlobalValue::GUID Function, uint32_t LineOffset,
                        uint32_t Column);

/// An allocation context, or enough of one to stand for several.
struct AllocContext {
  const IndexedAllocationInfo *Site;
  /// From the leaf.
  SmallVector<uint64_t> StackIds;

  AllocationType getType() const;
};

/// Each frame is read, undrifted and hashed once, when it is first needed.
///
/// If the profile is damaged, the results are safe to use but mean nothing, and
/// takeError() fails.
class MemProfStacks {
public:
  using Sites = ArrayRef<const IndexedAllocationInfo *>;

  struct KnownFrame {
    Frame F;
    uint64_t StackId = 0;
  };

  MemProfStacks(const IndexedMemProfReader &Reader,
                DenseMap<uint64_t, LocToLocMap> UndriftMaps)
      : Reader(Reader), UndriftMaps(std::move(UndriftMaps)) {}

  Error takeError() { return std::move(FirstError); }

  /// The result is valid until the next query.
  const KnownFrame &getLeaf(CallStackId Id) {
    return getFrame(walk(Id).next());
  }
  std::vector<Frame> getFrames(CallStackId Id);

  std::vector<AllocContext> getWholeContexts(Sites All);

  /// Returns the contexts that start with \p Prefix, each only as far as it
  /// takes to tell it from those of other types. Those that are then equal are
  /// given once. A CallStackTrie trims to the same result.
  ///
  /// This reads no further than the trimmed contexts go, which is mostly a few
  /// frames.
  std::vector<AllocContext> getTrimmedContexts(Sites All,
                                               ArrayRef<uint64_t> Prefix);

private:
  CallStackCursor walk(CallStackId Id);
  const KnownFrame &getFrame(FrameId Id);
  AllocContext getContext(const IndexedAllocationInfo *Site, size_t MaxFrames);
  void fail(Error E);

  const IndexedMemProfReader &Reader;
  DenseMap<uint64_t, LocToLocMap> UndriftMaps;
  DenseMap<FrameId, KnownFrame> Frames;
  Error FirstError = Error::success();
};

} // namespace llvm::memprof

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_MEMPROFSTACKS_H
