//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares CounterLayout, which places a function's counters so that
/// its entry count and branch weights come out exact, and reads them back.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_COUNTERLAYOUT_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_COUNTERLAYOUT_H

#include "FlowGraph.h"
#include "llvm/ProfileData/InstrProf.h"
#include <cstdint>
#include <map>
#include <optional>

namespace llvm {

/// The arcs of a FlowGraph that have counters: those outside a spanning tree.
///
/// The layout's hash both names it and checks it. The top bits say which of the
/// function's callees were taken to return normally, so that the layout can be
/// made again although those have changed, or are not in the module. The other
/// bits cover the graph and the place of each counter, so that a profile is not
/// read against any other layout. A tag can take the place of the lowest of
/// those, to keep apart the counts of functions that have one name and layout.
///
/// Making a layout takes O(n log n) time in the size of the function.
class CounterLayout {
public:
  /// Lays out counters for instrumentation. \p CFGHash is the hash that the
  /// function has when it is instrumented by CFGMST. If \p CountEntry, the
  /// first counter counts calls of the function.
  static CounterLayout choose(Function &F, uint64_t CFGHash,
                              ReturnsNormallyFn ReturnsNormally,
                              bool CountEntry);

  /// Equals CFGHash only if there is no tag, and the counters mean what those
  /// of CFGMST do.
  uint64_t getHash(std::optional<uint16_t> Tag = std::nullopt) const;

  /// The result is arbitrary if \p Hash has no tag.
  static uint16_t getTag(uint64_t Hash) { return Hash; }

  unsigned getNumCounters() const { return Counted.size(); }
  const FlowGraph &getGraph() const { return Graph; }
  ArrayRef<unsigned> getCounted() const { return Counted; }

  /// Calls \p Increment for each place where a counter has to be incremented.
  /// This splits edges, after which the layout cannot be used.
  void instrument(
      function_ref<void(unsigned Counter, Instruction *Before)> Increment);

  /// Adds to \p Counts what follows from the values of the counters.
  void addCounts(ArrayRef<uint64_t> Counters, FlowCounts &Counts) const;

  /// Returns the flow on all \p Arcs, given that on the \p Counted ones.
  static std::vector<uint64_t> solve(unsigned NumNodes,
                                     ArrayRef<FlowGraph::Arc> Arcs,
                                     ArrayRef<unsigned> Counted,
                                     ArrayRef<uint64_t> Counters);

private:
  friend class LayoutFinder;
  CounterLayout(Function &F, uint64_t CFGHash, uint32_t Choices);

  FlowGraph Graph;
  /// The arc of each counter.
  SmallVector<unsigned> Counted;
  uint64_t Hash;
  uint64_t UntaggedHash;
};

/// Finds the layouts that a function had in training.
class LayoutFinder {
public:
  LayoutFinder(Function &F, uint64_t CFGHash, unsigned NumSelects,
               bool MayHaveTag = false)
      : CFGHash(CFGHash), NumSelects(NumSelects), F(F), MayHaveTag(MayHaveTag) {
  }

  /// Returns null if \p Record does not fit any layout of the function.
  const CounterLayout *find(const NamedInstrProfRecord &Record);

  const uint64_t CFGHash;
  const unsigned NumSelects;

private:
  Function &F;
  bool MayHaveTag;
  std::map<uint32_t, CounterLayout> ByChoices;
};

/// What a profile says about a function that had a CounterLayout.
struct ExactProfile {
  FlowCounts Flow;
  /// The value data. Its counts are the total of the layouts' counters, and
  /// then the counters of the selects.
  NamedInstrProfRecord Record;
  /// If set, some runs were instrumented by CFGMST. Record has their counters
  /// in place of the total, and what follows from those is not in Flow.
  bool HasMSTCounts = false;

  void add(InstrProfRecord Other);

  /// Adds up those of \p Records that fit. There can be several, as a header's
  /// function is laid out by what each file knows of its callees. Returns
  /// nothing if the record for the CFG's hash is all there is to use.
  static std::optional<ExactProfile>
  read(LayoutFinder &Layouts, ArrayRef<NamedInstrProfRecord> Records);
};

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_COUNTERLAYOUT_H
