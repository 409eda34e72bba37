//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Counting only the edges outside a spanning tree assumes that what enters a
/// block leaves it. That is false at an escape (see AbnormalFlow.h):
///
///   void f(int i) { step(i); if (i % 4) a(); else b(); log(); }
///
/// If step throws in 900 of 1000 calls, the sides of the `if` add up to 100. So
/// here flow that meets an escape goes to a node called Outside, and flow that
/// continues after one comes from there, unrelated to the first.
///
/// Making that cut in the CFG itself would cost a counter for each block with a
/// call. But a profile is only asked about the entry, the edges of branches and
/// the selects. So the nodes are just the branches and selects, and an arc runs
/// through straight-line code from one to the next, or to Outside if an escape
/// comes first. Code between two escapes is on no arc, and needs no counter.
/// All flow that comes from Outside to the same node is one arc. For f:
///
///   Outside -> Outside   the entry, as far as step()
///   Outside -> if        after step()
///   if -> Outside        twice, as far as a() and as far as b()
///
/// That takes three counters, whatever the number of calls. Without escapes it
/// takes as many as the CFG does.
///
/// Some edges cannot hold a counter, such as those to a shared landing pad.
/// Both of their ends are then cut as if they were escapes, which keeps every
/// other count exact, and the destination's count is shared out among them.
///
/// Building the graph and reading it take linear time.
///
//===----------------------------------------------------------------------===//

#include "FlowGraph.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

// The odds with which the successors of a branch are thought to be taken.
static constexpr uint32_t ErrorOdds = 1;
static constexpr uint32_t LoopExitOdds = 128;
static constexpr uint32_t EscapeOdds = 1024;
static constexpr uint32_t OtherOdds = 2048;
/// How much dearer a counter is if it needs a block of its own.
static constexpr uint32_t SplitPenalty = 4;

static bool isBranch(const Instruction &Term) {
  return Term.getNumSuccessors() > 1 || isa<CatchSwitchInst, CallBrInst>(Term);
}

/// Returns null for a block that can hold no code.
static Instruction *getTop(BasicBlock &BB) {
  BasicBlock::iterator It = BB.getFirstNonPHIOrDbgOrAlloca();
  return It == BB.end() ? nullptr : &*It;
}

/// Once a coroutine is suspended or has passed control to another, nothing may
/// run before it returns.
static bool suspendsCoroutine(const Instruction &Term, const BasicBlock &Dest) {
  if (const auto *Invoke = dyn_cast<InvokeInst>(&Term))
    return Invoke->getIntrinsicID() == Intrinsic::coro_await_suspend_handle &&
           Invoke->getNormalDest() == &Dest;
  return isPresplitCoroSuspendExitEdge(*Term.getParent(), Dest);
}

static std::optional<FlowGraph::Site> getEdgeSite(Instruction &Term,
                                                  unsigned Successor) {
  BasicBlock &Dest = *Term.getSuccessor(Successor);
  if (!getTop(Dest) || suspendsCoroutine(Term, Dest))
    return std::nullopt;
  if (Dest.getSinglePredecessor())
    return FlowGraph::Site{getTop(Dest), std::nullopt};
  if (Dest.isEHPad() || isa<IndirectBrInst>(Term) ||
      Term.getNumSuccessors() == 1)
    return std::nullopt;
  return FlowGraph::Site{&Term, Successor};
}

class FlowGraph::Builder {
public:
  Builder(FlowGraph &G, Function &F, ReturnsNormallyFn ReturnsNormally)
      : G(G), F(F), ReturnsNormally(ReturnsNormally), LI(DominatorTree(F)) {}

  void build() {
    for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
      G.BlockIndex[BB] = G.Blocks.size();
      G.Blocks.emplace_back().BB = BB;
    }
    Plans.resize(G.Blocks.size());
    findCuts();
    for (auto [B, P] : zip_equal(G.Blocks, Plans))
      findEvents(B, P);
    estimateFrequencies();

    BasicBlock &Entry = F.getEntryBlock();
    addArc(Outside, getHead(&Entry), BFI.getEntryFreq(), {getTop(Entry), {}});
    for (auto [B, P] : zip_equal(G.Blocks, Plans))
      addArcs(B, P);
  }

private:
  /// A point in a block where flow escapes or, if Node is not Outside, where
  /// its amount has to be known.
  struct Event {
    Instruction *Inst;
    unsigned Node;
  };

  struct Plan {
    bool CutAtTop = false;
    bool CutAtEnd = false;
    bool HasEscape = false;
    SmallVector<Event, 2> Events;
    /// The node that flow into this block gets to first.
    std::optional<unsigned> Head;
  };

  Plan &getPlan(const BasicBlock *BB) { return Plans[G.BlockIndex.at(BB)]; }

  void cutAtTop(const BasicBlock *BB, bool Probe) {
    getPlan(BB).CutAtTop = true;
    G.Blocks[G.BlockIndex.at(BB)].ProbedAtTop |= Probe;
  }

  /// Finds where flow is not conserved, or cannot be followed, without a call.
  void findCuts() {
    for (const Instruction *Poll : findPolls(F))
      if (const Loop *L = LI.getLoopFor(Poll->getParent()))
        cutAtTop(L->getHeader(), /*Probe=*/false);
    // Such a cycle may have no branch, and then nothing else shows its heat.
    for (const BasicBlock *Header : findEndlessCycles(F))
      cutAtTop(Header, /*Probe=*/true);

    for (auto [B, P] : zip_equal(G.Blocks, Plans)) {
      Instruction &Term = *B.BB->getTerminator();
      if (!isBranch(Term))
        continue;
      P.CutAtEnd = isa<CatchSwitchInst>(Term);
      for (auto [Index, Dest] : enumerate(successors(&Term))) {
        if (getEdgeSite(Term, Index))
          continue;
        P.CutAtEnd = true;
        cutAtTop(Dest, /*Probe=*/!suspendsCoroutine(Term, *Dest));
      }
    }
  }

  void findEvents(Block &B, Plan &P) {
    auto AddCut = [&](Instruction *I) {
      if (P.Events.empty() || P.Events.back().Node != Outside)
        P.Events.push_back({I, Outside});
    };
    auto AddProbe = [&](Instruction *I) {
      // One probe serves all selects up to the next escape.
      if (P.Events.empty() || P.Events.back().Node == Outside)
        P.Events.push_back({I, G.NumNodes++});
    };

    Instruction *Top = getTop(*B.BB);
    B.ProbedAtTop &= Top != nullptr;
    if (P.CutAtTop)
      AddCut(Top);
    if (B.ProbedAtTop)
      AddProbe(Top);
    for (Instruction &I : *B.BB) {
      // Edges without a counter share what got this far and took no other.
      if (P.CutAtEnd && I.isTerminator() &&
          !isa<CatchSwitchInst, SwitchInst>(I))
        AddProbe(&I);
      if (isEscape(I, ReturnsNormally)) {
        P.HasEscape = true;
        P.CutAtEnd |= I.isTerminator();
        AddCut(&I);
      } else if (auto *Select = dyn_cast<SelectInst>(&I);
                 Select && !Select->getCondition()->getType()->isVectorTy()) {
        AddProbe(Select);
        SelectNodes[P.Events.back().Node].push_back(Select);
      }
    }
    Instruction *Term = B.BB->getTerminator();
    if (P.CutAtEnd || succ_empty(Term))
      AddCut(Term);
    else if (isBranch(*Term))
      AddProbe(Term);
    if (!P.Events.empty())
      P.Head = P.Events.front().Node;
  }

  /// Guesses from the graph alone. If attributes, hints or the conditions
  /// themselves had a say, a profile would not survive a change to them.
  void estimateFrequencies() {
    DenseSet<const BasicBlock *> Returning =
        findBlocksReachingEnd(F, [](const BasicBlock &BB) {
          return isa<ReturnInst>(BB.getTerminator());
        });
    for (const Block &B : G.Blocks) {
      if (succ_empty(B.BB))
        continue;
      const Loop *L = LI.getLoopFor(B.BB);
      SmallVector<BranchProbability, 2> Odds;
      for (const BasicBlock *Dest : successors(B.BB)) {
        bool IsError = Dest->isEHPad() ||
                       (Returning.contains(B.BB) && !Returning.contains(Dest));
        Odds.push_back(
            BranchProbability::getRaw(IsError                   ? ErrorOdds
                                      : L && !L->contains(Dest) ? LoopExitOdds
                                      : getPlan(Dest).HasEscape ? EscapeOdds
                                                                : OtherOdds));
      }
      BranchProbability::normalizeProbabilities(Odds.begin(), Odds.end());
      BPI.setEdgeProbability(B.BB, Odds);
    }
    BFI.calculate(F, BPI, LI);
  }

  unsigned getHead(const BasicBlock *BB) {
    // This ends, since a cycle without a branch is endless and so has a cut.
    SmallVector<Plan *> Path;
    for (; !getPlan(BB).Head; BB = BB->getSingleSuccessor())
      Path.push_back(&getPlan(BB));
    for (Plan *P : Path)
      P->Head = getPlan(BB).Head;
    return *getPlan(BB).Head;
  }

  unsigned addArc(unsigned From, unsigned To, BlockFrequency Cost, Site S) {
    G.Arcs.push_back({From, To, Cost.getFrequency(), {S}});
    return G.Arcs.size() - 1;
  }

  /// Adds the flow that goes on at \p Inst after an escape.
  void addResumption(unsigned To, BlockFrequency Cost, Instruction *Inst) {
    if (To == Outside)
      return;
    auto [It, IsNew] = Resumptions.try_emplace(To, G.Arcs.size());
    if (IsNew)
      G.Arcs.push_back({Outside, To, 0, {}});
    Arc &A = G.Arcs[It->second];
    A.Cost = SaturatingAdd(A.Cost, Cost.getFrequency());
    A.Sites.push_back({Inst, std::nullopt});
  }

  void addArcs(Block &B, const Plan &P) {
    if (P.Events.empty())
      return;
    Instruction &Term = *B.BB->getTerminator();
    BlockFrequency Freq = BFI.getBlockFreq(B.BB);

    // Where flow is once it has passed the block's last event.
    unsigned End = Outside;
    if (const BasicBlock *Next = B.BB->getSingleSuccessor();
        Next && !isBranch(Term))
      End = getHead(Next);
    else if (P.Events.back().Node != Outside)
      End = G.NumNodes++;

    // Cuts and probes take turns.
    for (auto [Index, E] : enumerate(P.Events)) {
      Event Next =
          Index + 1 < P.Events.size() ? P.Events[Index + 1] : Event{&Term, End};
      if (E.Node == Outside) {
        addResumption(Next.Node, Freq, Next.Inst);
        continue;
      }
      B.LastProbe = addArc(E.Node, Next.Node, Freq, {E.Inst, std::nullopt});
      B.FirstProbe = B.FirstProbe.value_or(*B.LastProbe);
      for (const SelectInst *Select : SelectNodes.lookup(E.Node))
        G.SelectArcs.emplace_back(Select, *B.LastProbe);
    }

    if (!isBranch(Term))
      return;
    for (auto [Index, Dest] : enumerate(successors(&Term))) {
      std::optional<unsigned> &Edge = B.Edges.emplace_back();
      if (std::optional<Site> S = getEdgeSite(Term, Index)) {
        BlockFrequency Cost = Freq * BPI.getEdgeProbability(B.BB, Index);
        if (S->Successor)
          Cost = Cost.mul(SplitPenalty).value_or(BlockFrequency::max());
        Edge = addArc(End, getHead(Dest), Cost, *S);
      }
    }
  }

  FlowGraph &G;
  Function &F;
  ReturnsNormallyFn ReturnsNormally;
  LoopInfo LI;
  BranchProbabilityInfo BPI;
  BlockFrequencyInfo BFI;
  std::vector<Plan> Plans;
  DenseMap<unsigned, SmallVector<const SelectInst *, 2>> SelectNodes;
  /// The arc from Outside to each node, for flow that goes on after an escape.
  DenseMap<unsigned, unsigned> Resumptions;
};

FlowGraph::FlowGraph(Function &F, ReturnsNormallyFn ReturnsNormally) {
  Builder(*this, F, ReturnsNormally).build();
}

static void add(uint64_t &Total, uint64_t Count) {
  Total = SaturatingAdd(Total, Count);
}

void FlowGraph::addCounts(ArrayRef<uint64_t> Flow, FlowCounts &Counts) const {
  for (auto [Select, Arc] : SelectArcs)
    add(Counts.Selects[Select], Flow[Arc]);

  // Add up the flow into each block, but for edges that have no arc. A block
  // without a probe passes on what it got, once all of that is known.
  std::vector<uint64_t> In(Blocks.size());
  std::vector<unsigned> Awaited(Blocks.size());
  auto IndexOfSuccessor = [&](const Block &B, unsigned Successor) {
    return BlockIndex.at(B.BB->getTerminator()->getSuccessor(Successor));
  };
  auto FallsThrough = [](const Block &B) {
    return B.Edges.empty() && !succ_empty(B.BB);
  };
  In.front() = Flow[EntryArc];
  for (const Block &B : Blocks) {
    for (auto [Successor, Arc] : enumerate(B.Edges))
      if (Arc)
        add(In[IndexOfSuccessor(B, Successor)], Flow[*Arc]);
    if (FallsThrough(B) && B.LastProbe)
      add(In[IndexOfSuccessor(B, 0)], Flow[*B.LastProbe]);
    else if (FallsThrough(B))
      ++Awaited[IndexOfSuccessor(B, 0)];
  }
  SmallVector<unsigned> Ready;
  for (auto [Index, Count] : enumerate(Awaited))
    if (!Count)
      Ready.push_back(Index);
  while (!Ready.empty()) {
    unsigned Index = Ready.pop_back_val();
    const Block &B = Blocks[Index];
    if (!FallsThrough(B) || B.LastProbe)
      continue;
    unsigned Next = IndexOfSuccessor(B, 0);
    add(In[Next], In[Index]);
    if (!--Awaited[Next])
      Ready.push_back(Next);
  }

  for (auto [Index, B] : enumerate(Blocks)) {
    uint64_t Count = In[Index];
    if (Index && B.FirstProbe)
      Count = B.ProbedAtTop ? Flow[*B.FirstProbe]
                            : std::max(Count, Flow[*B.FirstProbe]);
    add(Counts.Blocks[B.BB], Count);
  }

  for (auto [Index, B] : enumerate(Blocks)) {
    if (B.Edges.empty())
      continue;
    SmallVectorImpl<uint64_t> &Edges = Counts.Branches[B.BB->getTerminator()];
    Edges.resize(B.Edges.size());
    uint64_t Left = B.LastProbe ? Flow[*B.LastProbe] : In[Index];
    for (auto [Total, Arc] : zip_equal(Edges, B.Edges)) {
      if (Arc) {
        add(Total, Flow[*Arc]);
        Left -= std::min(Left, Flow[*Arc]);
      }
    }
    // What took none of those edges may have taken one of the others, as far as
    // their destinations were entered more often than is accounted for.
    for (auto [Successor, Arc] : enumerate(B.Edges)) {
      unsigned Dest = IndexOfSuccessor(B, Successor);
      if (Arc || !Blocks[Dest].ProbedAtTop)
        continue;
      uint64_t Entries = Flow[*Blocks[Dest].FirstProbe];
      uint64_t Share = std::min(Left, Entries - std::min(Entries, In[Dest]));
      add(Edges[Successor], Share);
      In[Dest] += Share;
      Left -= Share;
    }
    if (isa<InvokeInst>(B.BB->getTerminator()) && !B.Edges.front())
      add(Edges.front(), Left);
  }
}
