//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CounterLayout.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

// Below its four flags, a hash has the choices that made the layout and then a
// check. The choices are one bit for counting the entry, and one for each of
// the first callees. Any further ones are judged by their attributes.
static constexpr unsigned CheckBits = 40;
static constexpr unsigned MaxCallees = 19;
static constexpr uint32_t CountEntryBit = 1 << MaxCallees;
static_assert(maskTrailingOnes<uint64_t>(CheckBits + MaxCallees + 1) ==
              NamedInstrProfRecord::FUNC_HASH_MASK);

static SmallVector<const Function *> getFirstCallees(const Function &F) {
  SmallVector<const Function *> Callees;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (Callee && !Callee->isIntrinsic() && !is_contained(Callees, Callee))
      Callees.push_back(Callee);
    if (Callees.size() == MaxCallees)
      break;
  }
  return Callees;
}

static FlowGraph makeGraph(Function &F, uint32_t Choices) {
  SmallVector<const Function *> Callees = getFirstCallees(F);
  return FlowGraph(F, [&](const Function &Callee) -> bool {
    size_t Index = llvm::find(Callees, &Callee) - Callees.begin();
    return Index < Callees.size() ? Choices >> Index & 1
                                  : isDeclaredToReturnNormally(Callee);
  });
}

/// Returns the arcs that are not in the costliest spanning tree.
static SmallVector<unsigned> chooseArcs(const FlowGraph &Graph,
                                        bool CountEntry) {
  ArrayRef<FlowGraph::Arc> Arcs = Graph.arcs();
  // Of two equal arcs count the earlier, which a program that is stopped at an
  // arbitrary point is likelier to have passed.
  auto Order = to_vector(reverse(seq<unsigned>(Arcs.size())));
  stable_sort(Order, [&](unsigned A, unsigned B) {
    return Arcs[A].Cost > Arcs[B].Cost;
  });

  SmallVector<unsigned> Counted;
  EquivalenceClasses<unsigned> Trees;
  for (unsigned Index : Order) {
    const FlowGraph::Arc &A = Arcs[Index];
    if ((CountEntry && Index == FlowGraph::EntryArc) ||
        Trees.isEquivalent(A.From, A.To))
      Counted.push_back(Index);
    else
      Trees.unionSets(A.From, A.To);
  }
  // As with CFGMST, the hottest come first, after an entry that was asked for.
  auto Rank = [&](unsigned Index) {
    return std::tuple(!CountEntry || Index != FlowGraph::EntryArc,
                      ~Arcs[Index].Cost, Index);
  };
  sort(Counted, [&](unsigned A, unsigned B) { return Rank(A) < Rank(B); });
  return Counted;
}

static uint64_t hashLayout(const Function &F, uint64_t CFGHash,
                           const FlowGraph &Graph, ArrayRef<unsigned> Counted) {
  DenseMap<const BasicBlock *, uint32_t> Position;
  for (auto [Index, BB] : enumerate(F))
    Position[&BB] = Index;

  SmallString<256> Bytes;
  raw_svector_ostream OS(Bytes);
  support::endian::Writer Out(OS, endianness::little);
  Out.write(CFGHash);
  for (const FlowGraph::Arc &A : Graph.arcs()) {
    Out.write<uint32_t>({A.From, A.To, uint32_t(A.Sites.size())});
    for (const FlowGraph::Site &S : A.Sites)
      Out.write<uint32_t>(
          {Position[S.Inst->getParent()], S.Successor.value_or(~0U)});
  }
  Out.write(Counted);
  return xxh3_64bits(Bytes);
}

CounterLayout::CounterLayout(Function &F, uint64_t CFGHash, uint32_t Choices)
    : Graph(makeGraph(F, Choices)),
      Counted(chooseArcs(Graph, Choices & CountEntryBit)) {
  Hash = (CFGHash & ~NamedInstrProfRecord::FUNC_HASH_MASK) |
         uint64_t(Choices) << CheckBits |
         (hashLayout(F, CFGHash, Graph, Counted) &
          maskTrailingOnes<uint64_t>(CheckBits));
  // One block with one counter counts its entries, whoever instruments it. Keep
  // its hash, unless a file that knows less of the callees would need more.
  bool IsTrivial = F.size() == 1 && Counted.size() == 1 &&
                   (Graph.getNumNodes() == 1 || getFirstCallees(F).empty());
  UntaggedHash = IsTrivial ? CFGHash : Hash;
}

uint64_t CounterLayout::getHash(std::optional<uint16_t> Tag) const {
  return Tag ? Hash - getTag(Hash) + *Tag : UntaggedHash;
}

CounterLayout CounterLayout::choose(Function &F, uint64_t CFGHash,
                                    ReturnsNormallyFn ReturnsNormally,
                                    bool CountEntry) {
  uint32_t Choices = CountEntry ? CountEntryBit : 0;
  // Unless they are named by their hashes, the copies of a function share their
  // counters, and then no file may go by what it alone knows.
  if (!F.hasLocalLinkage() && !F.hasExternalLinkage() &&
      !canRenameComdatFunc(F))
    ReturnsNormally = isDeclaredToReturnNormally;
  for (auto [Index, Callee] : enumerate(getFirstCallees(F)))
    Choices |= uint32_t(ReturnsNormally(*Callee)) << Index;
  return CounterLayout(F, CFGHash, Choices);
}

const CounterLayout *LayoutFinder::find(const NamedInstrProfRecord &Record) {
  uint64_t Hash = Record.Hash;
  if ((Hash ^ CFGHash) & ~NamedInstrProfRecord::FUNC_HASH_MASK)
    return nullptr;
  uint32_t Choices = (Hash & NamedInstrProfRecord::FUNC_HASH_MASK) >> CheckBits;
  auto It = ByChoices.find(Choices);
  if (It == ByChoices.end())
    It = ByChoices.emplace(Choices, CounterLayout(F, CFGHash, Choices)).first;
  const CounterLayout &Layout = It->second;
  uint64_t Expected = MayHaveTag ? Layout.getHash(CounterLayout::getTag(Hash))
                                 : Layout.getHash();
  bool Fits = Hash == Expected &&
              Record.Counts.size() == Layout.getNumCounters() + NumSelects;
  return Fits ? &Layout : nullptr;
}

void CounterLayout::instrument(
    function_ref<void(unsigned Counter, Instruction *Before)> Increment) {
  for (auto [Counter, Arc] : enumerate(Counted))
    for (const FlowGraph::Site &S : Graph.arcs()[Arc].Sites)
      Increment(
          Counter,
          S.Successor
              ? SplitKnownCriticalEdge(S.Inst, *S.Successor)->getTerminator()
              : S.Inst);
}

void CounterLayout::addCounts(ArrayRef<uint64_t> Counters,
                              FlowCounts &Counts) const {
  Graph.addCounts(solve(Graph.getNumNodes(), Graph.arcs(), Counted, Counters),
                  Counts);
}

std::vector<uint64_t> CounterLayout::solve(unsigned NumNodes,
                                           ArrayRef<FlowGraph::Arc> Arcs,
                                           ArrayRef<unsigned> Counted,
                                           ArrayRef<uint64_t> Counters) {
  struct Node {
    uint64_t In = 0, Out = 0;
    unsigned NumUnknown = 0;
    /// The xor of the unknown arcs, which is the arc once only one is left.
    unsigned Unknown = 0;
  };
  std::vector<Node> Nodes(NumNodes);
  for (auto [Index, A] : enumerate(Arcs)) {
    for (unsigned End : {A.From, A.To}) {
      ++Nodes[End].NumUnknown;
      Nodes[End].Unknown ^= Index;
    }
  }

  std::vector<uint64_t> Flow(Arcs.size());
  SmallVector<unsigned> Leaves;
  auto SetFlow = [&](unsigned Index, uint64_t Count) {
    const FlowGraph::Arc &A = Arcs[Index];
    Flow[Index] = Count;
    Nodes[A.From].Out = SaturatingAdd(Nodes[A.From].Out, Count);
    Nodes[A.To].In = SaturatingAdd(Nodes[A.To].In, Count);
    for (unsigned End : {A.From, A.To}) {
      Nodes[End].Unknown ^= Index;
      if (--Nodes[End].NumUnknown == 1 && End != FlowGraph::Outside)
        Leaves.push_back(End);
    }
  };
  for (auto [Arc, Count] : zip_equal(Counted, Counters))
    SetFlow(Arc, Count);

  // The unknown arcs form a tree. Solve it from the leaves toward Outside.
  while (!Leaves.empty()) {
    unsigned Leaf = Leaves.pop_back_val();
    const Node &N = Nodes[Leaf];
    if (N.NumUnknown != 1)
      continue;
    auto [More, Less] = Arcs[N.Unknown].From == Leaf ? std::pair(N.In, N.Out)
                                                     : std::pair(N.Out, N.In);
    // Threads that race on a counter can make the difference negative.
    SetFlow(N.Unknown, More - std::min(More, Less));
  }
  return Flow;
}

static uint64_t getTotal(ArrayRef<uint64_t> Counts) {
  uint64_t Total = 0;
  for (uint64_t Count : Counts)
    Total = SaturatingAdd(Total, Count);
  return std::min(Total, getInstrMaxCountValue());
}

void ExactProfile::add(InstrProfRecord Other) {
  // An overflow saturates, and there is no file to blame for it.
  Record.merge(Other, /*Weight=*/1, [](instrprof_error) {});
  Record.sortValueData();
}

std::optional<ExactProfile>
ExactProfile::read(LayoutFinder &Layouts,
                   ArrayRef<NamedInstrProfRecord> Records) {
  unsigned NumSelects = Layouts.NumSelects;
  std::optional<ExactProfile> Result;
  const NamedInstrProfRecord *FromMST = nullptr;
  for (const NamedInstrProfRecord &Record : Records) {
    if (Record.Hash == Layouts.CFGHash) {
      FromMST = &Record;
      continue;
    }
    const CounterLayout *Layout = Layouts.find(Record);
    if (!Layout)
      continue;

    // Give all layouts' records one form, in which they can be merged.
    auto Counters = ArrayRef(Record.Counts).drop_back(NumSelects);
    NamedInstrProfRecord Common = Record;
    Common.Counts.erase(Common.Counts.begin() + 1,
                        Common.Counts.begin() + Counters.size());
    if (Record.getCountPseudoKind() != InstrProfRecord::NotPseudo)
      return ExactProfile{FlowCounts(), std::move(Common)};
    Common.Counts.front() = getTotal(Counters);

    if (Result)
      Result->add(std::move(Common));
    else
      Result = ExactProfile{FlowCounts(), std::move(Common)};
    Layout->addCounts(Counters, Result->Flow);
  }
  if (!Result || !FromMST || FromMST->Counts.size() <= NumSelects ||
      !getTotal(FromMST->Counts))
    return Result;
  if (!getTotal(Result->Record.Counts) ||
      FromMST->getCountPseudoKind() != InstrProfRecord::NotPseudo)
    return std::nullopt;

  std::vector<uint64_t> &Counts = Result->Record.Counts;
  Counts.front() = 0;
  Counts.insert(Counts.begin(), FromMST->Counts.size() - Counts.size(), 0);
  Result->add(*FromMST);
  Result->HasMSTCounts = true;
  return Result;
}
