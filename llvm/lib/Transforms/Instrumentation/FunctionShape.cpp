//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The hashes leave out what an edit elsewhere in the function would change:
/// positions, the names of values, and the arguments of calls, which often hold
/// line numbers. They are stored, so they must never change.
///
//===----------------------------------------------------------------------===//

#include "FunctionShape.h"
#include "CounterLayout.h"
#include "FileIdentity.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/ProfileData/ShapeTable.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace PatternMatch;
using Step = FunctionShape::Step;
using Kind = FunctionShape::Kind;

/// How many instructions deep a hash looks.
static constexpr unsigned MaxDepth = 3;

static uint64_t mix(std::initializer_list<uint64_t> Words) {
  SmallVector<support::ulittle64_t, 4> Stored(Words.size());
  copy(Words, Stored.begin());
  return xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(Stored.data()),
                              Stored.size_in_bytes()));
}

static uint64_t hashText(StringRef Text) { return xxh3_64bits(Text); }
static uint64_t hashInt(const APInt &N) {
  return N.sextOrTrunc(64).getZExtValue();
}

uint32_t FunctionShape::hashCallee(StringRef Symbol) {
  return hashText(getPathlessName(Symbol));
}

static const Function *getCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isIntrinsic() ? Callee : nullptr;
}

uint32_t FunctionShape::hashCallees(const Function &F) {
  SmallPtrSet<const Function *, 16> Seen;
  uint32_t Sum = 0;
  for (const Instruction &I : instructions(F))
    if (const Function *Callee = getCallee(I);
        Callee && Seen.insert(Callee).second)
      Sum += hashCallee(Callee->getName());
  return Sum;
}

unsigned FunctionShape::getWork(const BasicBlock &BB) {
  return count_if(BB, [](const Instruction &I) {
    const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
    if (Intrinsic && Intrinsic->isAssumeLikeIntrinsic())
      return false;
    return isa<StoreInst, CallBase, BinaryOperator>(I);
  });
}

/// A new check of a sign or a range lets the optimizer choose the unsigned form
/// of a later division, a narrower one, or a shift or a mask in its place. So
/// these are hashed as the division that they stand for.
static std::optional<uint64_t>
hashDivision(const Instruction &I,
             function_ref<uint64_t(const Value *)> HashOperand) {
  auto Hash = [&](uint64_t Result, uint64_t Divisor) {
    return mix({Result, HashOperand(I.getOperand(0)), Divisor});
  };
  const APInt *N;
  if (match(&I, m_IDiv(m_Value(), m_Value())))
    return Hash('/', HashOperand(I.getOperand(1)));
  if (match(&I, m_IRem(m_Value(), m_Value())))
    return Hash('%', HashOperand(I.getOperand(1)));
  if (match(&I, m_Shr(m_Value(), m_APInt(N))) && N->ult(64))
    return Hash('/', uint64_t(1) << N->getZExtValue());
  if (match(&I, m_Shr(m_Value(), m_Value())))
    return Hash('>', HashOperand(I.getOperand(1)));
  if (!match(&I, m_And(m_Value(), m_APInt(N))))
    return std::nullopt;
  // The mask for a signed remainder has the sign bit too.
  APInt Mask = *N & APInt::getSignedMaxValue(N->getBitWidth());
  if (!Mask.isMask())
    return std::nullopt;
  return Hash('%', hashInt(Mask) + 1);
}

static uint64_t hashValue(const Value *V, unsigned Depth) {
  if (const auto *N = dyn_cast<ConstantInt>(V))
    return hashInt(N->getValue());
  if (const auto *Arg = dyn_cast<Argument>(V))
    return mix({'a', Arg->getArgNo()});
  // Private names are numbered.
  if (const auto *GV = dyn_cast<GlobalValue>(V); GV && !GV->hasPrivateLinkage())
    return FunctionShape::hashCallee(GV->getName());
  const auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return 0;
  auto HashOperand = [&](const Value *Operand) {
    return Depth ? hashValue(Operand, Depth - 1) : 0;
  };
  if (Depth && isa<CastInst, FreezeInst>(I))
    return HashOperand(I->getOperand(0));
  if (auto Hash = hashDivision(*I, HashOperand))
    return *Hash;
  uint64_t Hash =
      mix({hashText(I->getOpcodeName()), I->getType()->getScalarSizeInBits()});
  if (!Depth || isa<PHINode, AllocaInst>(I))
    return Hash;
  if (const auto *Call = dyn_cast<CallBase>(I))
    return mix({Hash, hashValue(Call->getCalledOperand(), Depth - 1)});
  // A sum, so that the order of the operands does not matter.
  uint64_t Operands = 0;
  for (const Value *Operand : I->operand_values())
    Operands += mix({hashValue(Operand, Depth - 1)});
  return mix({Hash, Operands});
}

namespace {
/// Opposite conditions differ only in IsInverted.
struct Condition {
  uint64_t Hash;
  bool IsInverted = false;

  Condition operator!() const { return {Hash, !IsInverted}; }
  uint64_t getFullHash() const { return mix({Hash, IsInverted}); }
};
} // namespace

/// Brings a comparison to the form `L == R` or `L < R`, or their opposites.
static Condition hashComparison(const ICmpInst &Cmp, unsigned Depth) {
  uint64_t L = hashValue(Cmp.getOperand(0), Depth);
  uint64_t R = hashValue(Cmp.getOperand(1), Depth);
  ICmpInst::Predicate Pred = Cmp.getPredicate();
  if (Cmp.isEquality())
    return {mix({'=', mix({L}) + mix({R})}), Pred == ICmpInst::ICMP_NE};
  bool IsInverted = ICmpInst::isGE(Pred) || ICmpInst::isLE(Pred);
  if (ICmpInst::isLT(Pred) || ICmpInst::isGE(Pred))
    return {mix({'<', L, R}), IsInverted};
  if (isa<ConstantInt>(Cmp.getOperand(1)))
    return {mix({'<', L, R + 1}), !IsInverted};
  return {mix({'<', R, L}), IsInverted};
}

static Condition hashCondition(const Value *V, unsigned Depth = MaxDepth) {
  if (const auto *Cmp = dyn_cast<ICmpInst>(V))
    return hashComparison(*Cmp, Depth);
  if (const auto *Cmp = dyn_cast<FCmpInst>(V)) {
    bool IsInverted = Cmp->getInversePredicate() < Cmp->getPredicate();
    return {mix({std::min(Cmp->getPredicate(), Cmp->getInversePredicate()),
                 hashValue(Cmp->getOperand(0), Depth),
                 hashValue(Cmp->getOperand(1), Depth)}),
            IsInverted};
  }
  const Value *L, *R;
  if (Depth && match(V, m_Not(m_Value(L))))
    return !hashCondition(L, Depth - 1);
  bool IsOr = match(V, m_LogicalOr(m_Value(L), m_Value(R)));
  if (!Depth || (!IsOr && !match(V, m_LogicalAnd(m_Value(L), m_Value(R)))))
    return {hashValue(V, Depth)};
  // `L || R` is the opposite of `!L && !R`.
  auto HashPart = [&](const Value *Part) {
    Condition C = hashCondition(Part, Depth - 1);
    return (IsOr ? !C : C).getFullHash();
  };
  return {mix({'&', HashPart(L) + HashPart(R)}), IsOr};
}

namespace {

class Describer {
public:
  Describer(Function &F, const FlowGraph &Graph, FunctionShape &Shape)
      : Graph(Graph), Shape(Shape), NewIndex(Graph.arcs().size()) {
    for (const BasicBlock &BB : F) {
      for (const Instruction &I : BB) {
        if (const Function *Callee = getCallee(I)) {
          uint64_t Hash = FunctionShape::hashCallee(Callee->getName());
          Calls.try_emplace(&BB, Hash, Hash).first->second.second = Hash;
        }
        const auto *Select = dyn_cast<SelectInst>(&I);
        if (Select && !Select->getCondition()->getType()->isVectorTy())
          SelectIndex.try_emplace(Select, SelectIndex.size());
      }
    }
    DenseSet<unsigned> EdgeArcs;
    for (const FlowGraph::Block &B : Graph.blocks())
      for (std::optional<unsigned> Arc : B.Edges)
        if (Arc)
          EdgeArcs.insert(*Arc);
    for (auto [Index, A] : enumerate(Graph.arcs()))
      if (Index != FlowGraph::EntryArc && A.From == FlowGraph::Outside &&
          !EdgeArcs.contains(Index))
        Resumptions[A.To] = Index;
  }

  /// Returns the number that each arc of the graph has in the shape.
  std::vector<unsigned> run() {
    ArrayRef<FlowGraph::Arc> Arcs = Graph.arcs();
    auto Selects = Graph.selects();
    Shape.First = Arcs[FlowGraph::EntryArc].To;
    for (const FlowGraph::Block &B : Graph.blocks()) {
      // A probe that no step has taken yet.
      std::optional<unsigned> Probe;
      for (unsigned Arc = B.FirstProbe.value_or(1),
                    Last = B.LastProbe.value_or(0);
           Arc <= Last; ++Arc) {
        if (Arcs[Arc].From == FlowGraph::Outside)
          continue;
        if (Probe)
          addStep(Probe, B);
        Probe = Arc;
        while (!Selects.empty() && Selects.front().second == Arc)
          describe(addStep(Probe, B), *Selects.consume_front().first);
      }
      if (!B.Edges.empty())
        describe(addStep(Probe, B), B);
      else if (Probe)
        addStep(Probe, B);
    }
    return std::move(NewIndex);
  }

private:
  Step &addStep(std::optional<unsigned> &Probe, const FlowGraph::Block &B) {
    Step &S = Shape.Steps.emplace_back();
    if (!Probe)
      return S;
    const FlowGraph::Arc &A = Graph.arcs()[*Probe];
    auto Resumption = Resumptions.find(A.From);
    S.HasProbe = true;
    S.IsResumed = Resumption != Resumptions.end();
    if (S.IsResumed)
      NewIndex[Resumption->second] = NumArcs++;
    NewIndex[*Probe] = NumArcs++;
    // The last probe before a branch leads to the node that its edges leave.
    bool IsBeforeEdges =
        Probe == B.LastProbe && !B.Edges.empty() && A.To != FlowGraph::Outside;
    S.Next = IsBeforeEdges ? unsigned(FunctionShape::ToBranch) : A.To;
    Probe.reset();
    return S;
  }

  uint8_t hashBody(const BasicBlock &Dest) {
    const BasicBlock *BB = &Dest;
    // The edge may have been split.
    if (BB->front().isTerminator() && BB->getSingleSuccessor())
      BB = BB->getSingleSuccessor();
    auto [It, IsNew] = Bodies.try_emplace(BB);
    if (IsNew)
      It->second = mix({Calls.lookup(BB).first, FunctionShape::getWork(*BB)}) &
                   maskTrailingOnes<uint8_t>(FunctionShape::BodyBits);
    return It->second;
  }

  static void setCondition(Step &S, const Value *V) {
    Condition C = hashCondition(V);
    S.Content = C.Hash;
    S.IsInverted = C.IsInverted;
  }

  void describe(Step &S, const SelectInst &Select) {
    S.What = Kind::Select;
    S.Inst = const_cast<SelectInst *>(&Select);
    S.SelectIndex = SelectIndex.at(&Select);
    setCondition(S, Select.getCondition());
  }

  void describe(Step &S, const FlowGraph::Block &B) {
    S.Inst = B.BB->getTerminator();
    uint64_t Around = 0;
    for (auto [Arc, Dest] : zip_equal(B.Edges, successors(B.BB))) {
      FunctionShape::Edge &E = S.Edges.emplace_back();
      if (Arc) {
        NewIndex[*Arc] = NumArcs++;
        E.To = Graph.arcs()[*Arc].To;
      }
      Around += Calls.lookup(Dest).first;
      if (!isa<BranchInst, InvokeInst>(S.Inst))
        E.Body = hashBody(*Dest);
    }
    if (auto *Branch = dyn_cast<BranchInst>(S.Inst)) {
      S.What = Kind::Test;
      setCondition(S, Branch->getCondition());
      if (uint64_t Before = Calls.lookup(B.BB).second; Before || Around)
        S.Anchor = 1 + mix({Before, Around}) %
                           maskTrailingOnes<uint8_t>(FunctionShape::AnchorBits);
    } else if (auto *Switch = dyn_cast<SwitchInst>(S.Inst)) {
      S.What = Kind::Switch;
      S.Content = mix({hashValue(Switch->getCondition(), MaxDepth)});
      for (const auto &Case : Switch->cases()) {
        uint64_t N = hashInt(Case.getCaseValue()->getValue());
        S.Edges[Case.getSuccessorIndex()].Case = isInt<16>(N) ? N : mix({N});
      }
    } else {
      S.What = isa<InvokeInst>(S.Inst) ? Kind::Invoke : Kind::Jump;
      S.Content = S.What == Kind::Invoke ? hashValue(S.Inst, MaxDepth) : 0;
    }
  }

  const FlowGraph &Graph;
  FunctionShape &Shape;
  std::vector<unsigned> NewIndex;
  unsigned NumArcs = 1;
  /// The hashes of each block's first and last callee.
  DenseMap<const BasicBlock *, std::pair<uint64_t, uint64_t>> Calls;
  DenseMap<const SelectInst *, unsigned> SelectIndex;
  DenseMap<const BasicBlock *, uint8_t> Bodies;
  /// The arc of the flow that goes on to each node after an escape.
  DenseMap<unsigned, unsigned> Resumptions;
};

} // namespace

FunctionShape FunctionShape::describe(Function &F, const CounterLayout &Layout,
                                      SiteLists Sites) {
  FunctionShape Shape;
  Shape.Callees = hashCallees(F);
  for (const BasicBlock &BB : F)
    Shape.Work += getWork(BB);
  std::vector<unsigned> NewIndex = Describer(F, Layout.getGraph(), Shape).run();
  for (unsigned Arc : Layout.getCounted())
    Shape.Counted.push_back(NewIndex[Arc]);
  for (auto [Hashes, Candidates] : zip_equal(Shape.Sites, Sites))
    for (const ValueProfileCollector::CandidateInfo &Site : Candidates)
      Hashes.push_back(mix({hashValue(Site.V, MaxDepth)}));
  return Shape;
}

std::optional<FunctionShape::Counts>
FunctionShape::getCounts(ArrayRef<uint64_t> Counters) const {
  const unsigned NumProbes =
      count_if(Steps, [](const Step &S) { return S.HasProbe; });
  std::vector<FlowGraph::Arc> Arcs;
  unsigned NumNodes = NumProbes + 1, Probe = 0, Branch = Outside;
  bool IsDamaged = false;
  auto AddArc = [&](unsigned From, unsigned To) {
    IsDamaged |= To > NumProbes;
    Arcs.push_back({From, To, 0, {}});
  };
  // For each step, the arc of its probe, and then the first of its edges.
  std::vector<std::pair<unsigned, unsigned>> ArcsOfStep;
  AddArc(Outside, First);
  for (const Step &S : Steps) {
    unsigned ProbeArc = ArcsOfStep.empty() ? 0 : ArcsOfStep.back().first;
    if (S.HasProbe) {
      ++Probe;
      if (S.IsResumed)
        AddArc(Outside, Probe);
      ProbeArc = Arcs.size();
      if (S.Next == ToBranch)
        Arcs.push_back({Probe, Branch = NumNodes++, 0, {}});
      else
        AddArc(Probe, S.Next);
    }
    ArcsOfStep.emplace_back(ProbeArc, Arcs.size());
    for (const Edge &E : S.Edges)
      if (E.To != NoArc)
        AddArc(Branch, E.To);
    if (!S.Edges.empty())
      Branch = Outside;
  }
  std::vector<bool> IsCounted(Arcs.size());
  for (unsigned Arc : Counted) {
    if (Arc >= Arcs.size() || IsCounted[Arc])
      return std::nullopt;
    IsCounted[Arc] = true;
  }
  if (IsDamaged || Counters.size() < Counted.size())
    return std::nullopt;

  std::vector<uint64_t> Flow = CounterLayout::solve(
      NumNodes, Arcs, Counted, Counters.take_front(Counted.size()));
  ArrayRef<uint64_t> Selects = Counters.drop_front(Counted.size());
  Counts Result = {Flow.front(), {}};
  for (auto [S, Own] : zip_equal(Steps, ArcsOfStep)) {
    auto [ProbeArc, Arc] = Own;
    SmallVectorImpl<uint64_t> &Edges = Result.Steps.emplace_back();
    if (S.What == Kind::Select && S.SelectIndex < Selects.size()) {
      uint64_t True = Selects[S.SelectIndex];
      Edges.assign({True, Flow[ProbeArc] - std::min(Flow[ProbeArc], True)});
    }
    for (const Edge &E : S.Edges)
      Edges.push_back(E.To == NoArc ? 0 : Flow[Arc++]);
    // The way to a shared landing pad has no arc. It gets what did not return.
    if (S.What == Kind::Invoke && S.Edges[1].To == NoArc)
      Edges[1] = Flow[ProbeArc] - std::min(Flow[ProbeArc], Edges[0]);
    if (any_of(drop_end(S.Edges, S.What == Kind::Invoke),
               [](const Edge &E) { return E.To == NoArc; }))
      Edges.clear();
  }
  return Result;
}

void llvm::attachShape(const FunctionShape &Shape, uint64_t FuncHash,
                       GlobalVariable &NameVar) {
  if (Shape.Steps.size() > FunctionShape::MaxSteps)
    return;
  LLVMContext &Ctx = NameVar.getContext();
  std::string Bytes = raw_shapes::label(FuncHash, Shape.encode());
  NameVar.setMetadata(raw_shapes::MetadataName,
                      MDNode::get(Ctx, MDString::get(Ctx, Bytes)));
}

void llvm::appendShapes(ArrayRef<GlobalVariable *> NameVars, bool Compress,
                        std::string &Names) {
  std::vector<StringRef> Shapes;
  for (const GlobalVariable *NameVar : NameVars) {
    const MDNode *MD = NameVar->getMetadata(raw_shapes::MetadataName);
    const auto *Bytes = MD && MD->getNumOperands()
                            ? dyn_cast_or_null<MDString>(MD->getOperand(0))
                            : nullptr;
    Shapes.push_back(Bytes ? Bytes->getString() : "");
  }
  if (all_of(Shapes, [](StringRef Shape) { return Shape.empty(); }))
    return;
  // Compression gains only where functions are alike.
  std::string Name = raw_shapes::pack(Shapes), Plain, Compressed;
  cantFail(collectGlobalObjectNameStrings(Name, false, Plain));
  cantFail(collectGlobalObjectNameStrings(
      Name, Compress && compression::zlib::isAvailable(), Compressed));
  Names += Compressed.size() < Plain.size() ? Compressed : Plain;
}
