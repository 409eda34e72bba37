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
#include <optional>

namespace llvm {

/// The arcs of a FlowGraph that have counters: those outside a spanning tree.
///
/// The layout's hash both names it and checks it. The top bits say which of the
/// function's callees were taken to return normally, so that the layout can be
/// made again although those have changed, or are not in the module. The other
/// bits cover the graph and the place of each counter, so that a profile is not
/// read against any other layout.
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

  /// Returns the layout of \p F that has \p Hash, if there is one.
  static std::optional<CounterLayout> find(Function &F, uint64_t CFGHash,
                                           uint64_t Hash);

  /// Equals CFGHash only if the counters mean what those of CFGMST do.
  uint64_t getHash() const { return Hash; }
  unsigned getNumCounters() const { return Counted.size(); }

  /// Calls \p Increment for each place where a counter has to be incremented.
  /// This splits edges, after which the layout cannot be used.
  void instrument(
      function_ref<void(unsigned Counter, Instruction *Before)> Increment);

  /// Adds to \p Counts what follows from the values of the counters.
  void addCounts(ArrayRef<uint64_t> Counters, FlowCounts &Counts) const;

private:
  CounterLayout(Function &F, uint64_t CFGHash, uint32_t Choices);

  FlowGraph Graph;
  /// The arc of each counter.
  SmallVector<unsigned> Counted;
  uint64_t Hash;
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

  /// Adds up those of \p Records that fit \p F. There can be several, as a
  /// header's function is laid out by what each file knows of its callees.
  /// Returns nothing if the record for \p CFGHash is all there is to use.
  static std::optional<ExactProfile>
  read(Function &F, uint64_t CFGHash, unsigned NumSelects,
       ArrayRef<NamedInstrProfRecord> Records);
};

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_COUNTERLAYOUT_H
