//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Known branches divide a function into regions. Flow enters a region on their
/// edges, and leaves it at other known branches or at the function's ends:
///
///   if (a) { if (new) return; if (b) ... }      a: 900 true    b: 850 + 50
///
/// applyFlowInference routes the flow within each region. It is far from
/// linear, but regions are small, and one above MaxRegionSize is left to the
/// heuristics.
///
/// Here it finds that `new` is never true. But that is only because the program
/// had no such branch. So each new edge is then given a share of the flow.
///
//===----------------------------------------------------------------------===//

#include "FlowCompletion.h"
#include "FunctionShape.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/SampleProfileInference.h"

using namespace llvm;

/// In blocks.
static constexpr size_t MaxRegionSize = 1000;
/// A new edge gets at least one part in this many.
static constexpr uint64_t NewEdgeShare = 32;
/// The inference takes flows of 2^50 for infinite.
static constexpr unsigned MaxFlowBits = 38;

static void add(uint64_t &Total, uint64_t Count) {
  Total = SaturatingAdd(Total, Count);
}

namespace {

class FlowCompleter {
public:
  FlowCompleter(Function &F, const KnownFlow &Known, uint64_t ColdCount,
                FlowCounts &Counts)
      : F(F), Known(Known), ColdCount(ColdCount), Counts(Counts),
        LI(DominatorTree(F)) {}

  void run() {
    auto Blocks = to_vector(ReversePostOrderTraversal<Function *>(&F));
    Inflow[&F.getEntryBlock()] = Known.EntryCount;
    EquivalenceClasses<const BasicBlock *> Connected;
    for (const BasicBlock *BB : Blocks) {
      Connected.insert(BB);
      auto It = Known.Branches.find(BB->getTerminator());
      if (It == Known.Branches.end()) {
        // A return block would join most regions.
        for (const BasicBlock *Dest : successors(BB))
          if (!succ_empty(Dest))
            Connected.unionSets(BB, Dest);
        continue;
      }
      for (auto [Count, Dest] : zip_equal(It->second, successors(BB))) {
        add(Inflow[Dest], Count.value_or(0));
        add(Totals[BB], Count.value_or(0));
        Counts.Branches[It->first].push_back(Count.value_or(0));
      }
      for (const Loop *L = LI.getLoopFor(BB); L && KnownLoops.insert(L).second;)
        L = L->getParentLoop();
    }

    MapVector<const BasicBlock *, SmallVector<const BasicBlock *>> Regions;
    for (const BasicBlock *BB : Blocks) {
      Regions[Connected.getLeaderValue(BB)].push_back(BB);
      Counts.Blocks[BB] = Totals.lookup_or(BB, Inflow.lookup(BB));
    }
    for (ArrayRef<const BasicBlock *> Region : make_second_range(Regions))
      if (Region.size() <= MaxRegionSize && !succ_empty(Region.front()) &&
          (Region.size() > 1 || !Totals.contains(Region.front())))
        infer(Region);
    Counts.Blocks[&F.getEntryBlock()] = Known.EntryCount;
    for (const BasicBlock *BB : Blocks)
      shareWithNewEdges(*BB);
  }

private:
  void infer(ArrayRef<const BasicBlock *> Region) {
    uint64_t Max = 0;
    for (const BasicBlock *BB : Region)
      Max = std::max({Max, Inflow.lookup(BB), Totals.lookup(BB)});
    const unsigned Shift = bit_width(Max >> MaxFlowBits);

    FlowFunction Func;
    auto AddBlock = [&](std::optional<uint64_t> Weight) {
      FlowBlock &B = Func.Blocks.emplace_back();
      B.Weight = Weight.value_or(0) >> Shift;
      B.HasUnknownWeight = !Weight;
      return B.Index = Func.Blocks.size() - 1;
    };
    DenseMap<std::pair<uint64_t, uint64_t>, size_t> JumpIndex;
    auto AddJump = [&](uint64_t From, uint64_t To, bool IsUnlikely = false) {
      if (JumpIndex.try_emplace({From, To}, Func.Jumps.size()).second)
        Func.Jumps.push_back(
            {From, To, /*Weight=*/0, /*HasUnknownWeight=*/true, IsUnlikely});
    };
    DenseMap<const BasicBlock *, uint64_t> Index;
    auto GetBlock = [&](const BasicBlock *BB) {
      auto [It, IsNew] = Index.try_emplace(BB);
      if (IsNew)
        It->second = AddBlock(Totals.contains(BB) ? std::optional(Totals.at(BB))
                                                  : std::nullopt);
      return It->second;
    };

    const uint64_t Source = AddBlock(std::nullopt);
    for (const BasicBlock *BB : Region) {
      if (Inflow.contains(BB)) {
        uint64_t Supply = AddBlock(Inflow.at(BB));
        AddJump(Source, Supply);
        AddJump(Supply, GetBlock(BB));
      }
      if (!Totals.contains(BB))
        for (const BasicBlock *Dest : successors(BB)) {
          uint64_t From = GetBlock(BB);
          AddJump(From, GetBlock(Dest), isUnlikely(*BB, *Dest));
        }
    }
    for (FlowJump &Jump : Func.Jumps) {
      Func.Blocks[Jump.Source].SuccJumps.push_back(&Jump);
      Func.Blocks[Jump.Target].PredJumps.push_back(&Jump);
    }
    if (none_of(Func.Blocks, [](const FlowBlock &B) { return B.isExit(); }))
      return;

    ProfiParams Params;
    Params.EvenFlowDistribution = Params.RebalanceUnknown = true;
    Params.CostBlockInc = Params.CostBlockZeroInc = 10;
    Params.CostBlockDec = 20;
    applyFlowInference(Params, Func);

    for (const BasicBlock *BB : Region) {
      if (Totals.contains(BB))
        continue;
      Counts.Blocks[BB] = Func.Blocks[Index.at(BB)].Flow << Shift;
      SmallVector<uint64_t, 2> Edges;
      for (const BasicBlock *Dest : successors(BB)) {
        FlowJump &Jump =
            Func.Jumps[JumpIndex.at({Index.at(BB), Index.at(Dest)})];
        Edges.push_back(std::exchange(Jump.Flow, 0) << Shift);
        if (succ_empty(Dest))
          add(Counts.Blocks[Dest], Edges.back());
      }
      // Nothing says how often a new loop goes round. Hints stay too.
      const Loop *L = LI.getLoopFor(BB);
      if (Edges.size() > 1 && (!L || KnownLoops.contains(L)) &&
          !BB->getTerminator()->hasMetadata(LLVMContext::MD_prof))
        Counts.Branches[BB->getTerminator()] = std::move(Edges);
    }
  }

  static bool isErrorPath(const BasicBlock &BB) {
    return BB.isEHPad() || isa<UnreachableInst>(BB.getTerminator());
  }

  bool isUnlikely(const BasicBlock &BB, const BasicBlock &Dest) const {
    if (BB.getSingleSuccessor())
      return false;
    if (isErrorPath(Dest))
      return true;
    // What does more than has been added is old code, and used always to run.
    const auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
    if (!Branch || !Known.NewWork)
      return false;
    auto IsOld = [&](const BasicBlock *Side) {
      return Side->getSinglePredecessor() &&
             FunctionShape::getWork(*Side) > *Known.NewWork;
    };
    return !IsOld(&Dest) && any_of(Branch->successors(), IsOld);
  }

  /// Returns the most flow that can go from \p BB to \p Dest.
  uint64_t getCapacity(const BasicBlock &BB, const BasicBlock &Dest) {
    uint64_t Capacity = Counts.Blocks.lookup(&BB);
    for (const Loop *L = LI.getLoopFor(&BB); L && !L->contains(&Dest);
         L = L->getParentLoop()) {
      auto [It, IsNew] = LoopEntries.try_emplace(L);
      if (IsNew)
        for (const BasicBlock *Pred : predecessors(L->getHeader()))
          if (!L->contains(Pred))
            add(It->second, Counts.Blocks.lookup(Pred));
      Capacity = std::min(Capacity, It->second);
    }
    return Capacity;
  }

  void shareWithNewEdges(const BasicBlock &BB) {
    auto It = Counts.Branches.find(BB.getTerminator());
    if (It == Counts.Branches.end())
      return;
    auto Old = Known.Branches.find(It->first);
    const uint64_t NumEdges = It->second.size();
    for (auto [Index, Count, Dest] : enumerate(It->second, successors(&BB))) {
      if ((Old != Known.Branches.end() && Old->second[Index]) ||
          isErrorPath(*Dest))
        continue;
      uint64_t Capacity = getCapacity(BB, *Dest);
      Count =
          std::max({Count, divideCeil(Capacity, NewEdgeShare * (NumEdges - 1)),
                    std::min(ColdCount + 1, Capacity / NumEdges)});
    }
  }

  Function &F;
  const KnownFlow &Known;
  uint64_t ColdCount;
  FlowCounts &Counts;
  LoopInfo LI;
  /// What known edges bring to a block, and what a known branch takes from it.
  DenseMap<const BasicBlock *, uint64_t> Inflow, Totals;
  /// The loops that have a known branch.
  SmallPtrSet<const Loop *, 8> KnownLoops;
  DenseMap<const Loop *, uint64_t> LoopEntries;
};

} // namespace

void llvm::completeFlow(Function &F, const KnownFlow &Known, uint64_t ColdCount,
                        FlowCounts &Counts) {
  FlowCompleter(F, Known, ColdCount, Counts).run();
}

std::optional<uint64_t> llvm::guessTrueCount(const SelectInst &Select,
                                             uint64_t Total) {
  // A check in a small function becomes a choice between a constant and the
  // value that used always to be taken.
  bool IsTrueNew = isa<Constant>(Select.getTrueValue());
  if (IsTrueNew == isa<Constant>(Select.getFalseValue()) ||
      Select.getType()->isIntegerTy(1))
    return std::nullopt;
  uint64_t Share = divideCeil(Total, NewEdgeShare);
  return IsTrueNew ? Share : Total - Share;
}
