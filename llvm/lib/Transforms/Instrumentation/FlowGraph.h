//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares FlowGraph, a reduced control flow graph in which flow is
/// conserved however the function is left.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FLOWGRAPH_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FLOWGRAPH_H

#include "AbnormalFlow.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>
#include <vector>

namespace llvm {

class SelectInst;

/// What is known of how often the parts of a function ran.
struct FlowCounts {
  /// For each terminator that is a branch, the counts of its successors.
  DenseMap<const Instruction *, SmallVector<uint64_t, 2>> Branches;
  DenseMap<const SelectInst *, uint64_t> Selects;
  /// Exact for the entry block. For others, it may include flow that escaped in
  /// the straight-line code before them.
  DenseMap<const BasicBlock *, uint64_t> Blocks;
};

/// The flow through a function, as arcs between the places where it branches.
/// At each node but Outside, as much flows in as flows out.
class FlowGraph {
public:
  /// The node that stands for all callers and all escapes.
  static constexpr unsigned Outside = 0;
  /// The arc that counts calls of the function.
  static constexpr unsigned EntryArc = 0;

  /// A place where a counter can go: just before an instruction or, if
  /// Successor is set, on that edge of a terminator, which has to be split.
  struct Site {
    Instruction *Inst;
    std::optional<unsigned> Successor;
  };

  struct Arc {
    unsigned From;
    unsigned To;
    /// The estimated cost of counting it.
    uint64_t Cost;
    /// Its flow is the sum of the flow at these.
    SmallVector<Site, 1> Sites;
  };

  struct Block {
    BasicBlock *BB;
    /// The arcs that count the first and the last measured point in the block.
    std::optional<unsigned> FirstProbe, LastProbe;
    /// Whether FirstProbe counts all entries of the block.
    bool ProbedAtTop = false;
    /// If the block ends in a branch, the arc of each successor that has one.
    SmallVector<std::optional<unsigned>, 2> Edges;
  };

  FlowGraph(Function &F, ReturnsNormallyFn ReturnsNormally);

  unsigned getNumNodes() const { return NumNodes; }
  ArrayRef<Arc> arcs() const { return Arcs; }
  ArrayRef<Block> blocks() const { return Blocks; }
  ArrayRef<std::pair<const SelectInst *, unsigned>> selects() const {
    return SelectArcs;
  }

  /// Adds to \p Counts what follows from the flow on each arc.
  void addCounts(ArrayRef<uint64_t> Flow, FlowCounts &Counts) const;

private:
  class Builder;

  unsigned NumNodes = 1;
  std::vector<Arc> Arcs;
  /// The reachable blocks, in reverse post-order.
  std::vector<Block> Blocks;
  DenseMap<const BasicBlock *, unsigned> BlockIndex;
  /// The arc that counts the executions of each select.
  SmallVector<std::pair<const SelectInst *, unsigned>> SelectArcs;
};

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FLOWGRAPH_H
