//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares FunctionShape, which is what a profile keeps of a
/// function so that its counters can be read once the function has changed.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FUNCTIONSHAPE_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FUNCTIONSHAPE_H

#include "ValueProfileCollector.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace llvm {

class CounterLayout;
class GlobalVariable;

/// A function's FlowGraph, the arcs that have counters, and a few bits of hash
/// for each branch and select. Encoded, it takes about four bytes a branch.
struct FunctionShape {
  /// Larger functions have no shape.
  static constexpr size_t MaxSteps = 50000;
  static constexpr unsigned ContentBits = 8, AnchorBits = 4, BodyBits = 4;

  /// An arc leads to one of these, or to the Nth probe for N from 1.
  enum : unsigned { Outside = 0, ToBranch = ~0U, NoArc = ~1U };

  enum class Kind : uint8_t { Test, Select, Invoke, Switch, Jump, None };

  struct Edge {
    unsigned To = NoArc;
    /// For a switch, a hash of the value.
    uint16_t Case = 0;
    /// For a switch or a jump, a hash of the block that it leads to.
    uint8_t Body = 0;
  };

  /// A branch or a select, or else just a probe. A probe is a node of the graph
  /// with one arc out, which counts the steps up to the next probe.
  struct Step {
    Kind What = Kind::None;
    /// A hash of the condition. It is the same for the opposite condition.
    uint8_t Content = 0;
    bool IsInverted = false;
    /// A hash of the callees around it, or zero if there are none.
    uint8_t Anchor = 0;

    bool HasProbe = false;
    /// Whether an arc comes from Outside to the probe.
    bool IsResumed = false;
    /// Where the probe's arc leads.
    unsigned Next = Outside;

    /// A select's place among the counters of selects.
    unsigned SelectIndex = 0;
    SmallVector<Edge, 2> Edges;

    /// Is not stored.
    Instruction *Inst = nullptr;

    bool isTwoWay() const { return What == Kind::Test || What == Kind::Select; }
  };

  /// The sum of hashCallee over the function's distinct callees.
  uint32_t Callees = 0;
  /// The sum of getWork over its blocks.
  unsigned Work = 0;
  /// Where the arc of the function's entry leads.
  unsigned First = Outside;
  /// In reverse post-order.
  std::vector<Step> Steps;
  /// The arc of each counter. The entry's is 0, and then come each step's: to
  /// its probe from Outside, from its probe, and of its edges.
  std::vector<unsigned> Counted;
  /// A hash for each value site.
  std::array<SmallVector<uint8_t, 0>, IPVK_Last + 1> Sites;

  using SiteLists = ArrayRef<std::vector<ValueProfileCollector::CandidateInfo>>;
  static FunctionShape describe(Function &F, const CounterLayout &Layout,
                                SiteLists Sites);

  std::string encode() const;
  /// Returns nothing if \p Bytes are damaged.
  static std::optional<FunctionShape> decode(StringRef Bytes);

  struct Counts {
    uint64_t Entry;
    /// The counts of each step's edges, or of true and false. Empty if unknown.
    std::vector<SmallVector<uint64_t, 2>> Steps;
  };
  /// Returns nothing if \p Counters are not those of this shape.
  std::optional<Counts> getCounts(ArrayRef<uint64_t> Counters) const;

  /// Counts the instructions that a plain check would not need.
  static unsigned getWork(const BasicBlock &BB);
  static uint32_t hashCallee(StringRef Symbol);
  static uint32_t hashCallees(const Function &F);
};

/// Leaves \p Shape on the variable of its function's name, for appendShapes.
void attachShape(const FunctionShape &Shape, uint64_t FuncHash,
                 GlobalVariable &NameVar);

/// Appends the shapes of \p NameVars to the encoding of their names.
void appendShapes(ArrayRef<GlobalVariable *> NameVars, bool Compress,
                  std::string &Names);

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FUNCTIONSHAPE_H
