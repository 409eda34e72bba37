//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An edited function's counters are read against the shape that it had in
/// training. ShapeMatcher carries the counts over to the branches that are
/// still there, and FlowCompletion infers the rest.
///
/// A renamed function is found through its callers. A shape has the sum of the
/// hashes of its callees, so what a caller's sum has changed by gives the hash
/// of the old name. The function of that name must be gone from the module, and
/// must have had the same control flow, conditions, callees and amount of work.
///
//===----------------------------------------------------------------------===//

#include "StaleProfiles.h"
#include "FlowCompletion.h"
#include "ShapeMatcher.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using pgo_use::Outcome;

#define DEBUG_TYPE "pgo-instrumentation"

STATISTIC(NumRecovered, "Number of edited functions that have kept a profile.");
STATISTIC(NumDoubtful, "Number of edited functions that match too little.");
STATISTIC(NumRenamed, "Number of renamed functions that have kept a profile.");

static cl::opt<bool>
    RecoverStale("pgo-recover-stale", cl::init(true), cl::Hidden,
                 cl::desc("Use the profile of an edited or renamed function."));

static cl::opt<unsigned> MinConfidence(
    "pgo-stale-min-confidence", cl::init(45), cl::Hidden,
    cl::desc("The percentage of an edited function's flow that must be in "
             "branches that match, for its profile to be used."));

/// How many callers are asked for a function's old name.
static constexpr size_t MaxCallers = 16;

StaleProfiles::StaleProfiles(IndexedInstrProfReader &Reader,
                             ProfileMatcher &Matcher, uint64_t ColdCount)
    : Reader(Reader), Matcher(Matcher),
      Shapes(RecoverStale ? Reader.getShapes() : StoredShapes("")),
      ColdCount(ColdCount) {}

std::optional<FunctionShape>
StaleProfiles::getShape(const NamedInstrProfRecord &Record) const {
  if (Record.getCountPseudoKind() != InstrProfRecord::NotPseudo)
    return std::nullopt;
  return FunctionShape::decode(
      Shapes.find({IndexedInstrProf::ComputeHash(Record.Name), Record.Hash}));
}

static FunctionShape describe(Function &F, FunctionShape::SiteLists Sites) {
  // Any layout has the same steps, but for those that are just probes.
  return FunctionShape::describe(
      F, CounterLayout::choose(F, 0, isDeclaredToReturnNormally, false), Sites);
}

template <class RangeT> static double sum(const RangeT &Counts) {
  double Sum = 0;
  for (std::optional<uint64_t> Count : Counts)
    Sum += Count.value_or(0);
  return Sum;
}

static bool isAssertion(const FunctionShape::Step &S) {
  return S.What == FunctionShape::Kind::Test &&
         any_of(successors(S.Inst), [](const BasicBlock *Dest) {
           return isa<UnreachableInst>(Dest->getTerminator());
         });
}

static void carryValuesOver(const FunctionShape &OldShape,
                            const InstrProfRecord &Old,
                            const FunctionShape &NewShape,
                            InstrProfRecord &New) {
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    ArrayRef<uint8_t> OldSites = OldShape.Sites[Kind];
    // This kind may not have been profiled.
    if (OldSites.size() != Old.getNumValueSites(Kind))
      OldSites = {};
    New.reserveSites(Kind, NewShape.Sites[Kind].size());
    for (auto [Site, From] :
         enumerate(matchSites(OldSites, NewShape.Sites[Kind])))
      New.addValueData(Kind, Site,
                       From ? Old.getValueArrayForSite(Kind, *From)
                            : ArrayRef<InstrProfValueData>(),
                       nullptr);
  }
}

std::optional<ExactProfile>
StaleProfiles::recover(Function &F, ProfileMatch &Match, unsigned NumSelects,
                       const ValueProfileCollector &Collector) {
  if (Shapes.empty() || Match.Records.empty())
    return std::nullopt;
  // The copies of an inline function can differ. Go by the one that ran most.
  NamedInstrProfRecord Record =
      *max_element(Match.Records, [](const auto &L, const auto &R) {
        return pgo_use::getTotalCount(L) < pgo_use::getTotalCount(R);
      });
  std::optional<FunctionShape> Old = getShape(Record);
  std::optional<FunctionShape::Counts> OldCounts;
  if (!Old || *max_element(Record.Counts) <= ColdCount ||
      !(OldCounts = Old->getCounts(Record.Counts)))
    return std::nullopt;

  std::vector<std::vector<ValueProfileCollector::CandidateInfo>> Sites;
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
    Sites.push_back(Collector.get(InstrProfValueKind(Kind)));
  FunctionShape New = describe(F, Sites);
  if (New.Steps.size() > FunctionShape::MaxSteps)
    return std::nullopt;

  ExactProfile Result;
  // In place of the counters of the flow, and then those of the selects.
  Result.Record = {Record.Name, Record.Hash, {pgo_use::getTotalCount(Record)}};
  Result.Record.Counts.resize(1 + NumSelects);
  KnownFlow Known;
  Known.EntryCount = OldCounts->Entry;
  const double Entry = OldCounts->Entry;
  double Matched = Entry, OldFlow = Entry, NewFlow = Entry;
  auto SetSelect = [&](const FunctionShape::Step &S, uint64_t True,
                       uint64_t Total) {
    if (S.SelectIndex >= NumSelects)
      return;
    Result.Record.Counts[1 + S.SelectIndex] = True;
    Result.Flow.Selects[cast<SelectInst>(S.Inst)] = Total;
  };
  const auto Carried = carryCountsOver(*Old, *OldCounts, New);
  for (auto [S, Edges] : zip_equal(New.Steps, Carried)) {
    Matched += sum(Edges);
    if (!Edges.empty() && S.What == FunctionShape::Kind::Select)
      SetSelect(S, *Edges[0], SaturatingAdd(*Edges[0], *Edges[1]));
    else if (!Edges.empty())
      Known.Branches[S.Inst] = Edges;
  }
  for (ArrayRef<uint64_t> Edges : OldCounts->Steps)
    OldFlow += sum(Edges);
  if (Matched >= OldFlow && New.Work >= Old->Work)
    Known.NewWork = New.Work - Old->Work;
  completeFlow(F, Known, ColdCount, Result.Flow);

  for (auto [S, Edges] : zip_equal(New.Steps, Carried)) {
    uint64_t Total =
        S.Inst ? Result.Flow.Blocks.lookup(S.Inst->getParent()) : 0;
    // However many checks are added, they say nothing against the old counts.
    if (!Edges.empty() || (Known.NewWork != 0U && !isAssertion(S)))
      NewFlow += Total;
    if (S.What == FunctionShape::Kind::Select && Edges.empty() &&
        Known.NewWork && !S.Inst->hasMetadata(LLVMContext::MD_prof))
      if (auto True = guessTrueCount(*cast<SelectInst>(S.Inst), Total))
        SetSelect(S, *True, Total);
  }
  if (200 * Matched < MinConfidence * (OldFlow + NewFlow)) {
    ++NumDoubtful;
    return std::nullopt;
  }

  ++NumRecovered;
  // Profile use looks for vtable sites only if it is asked to, or they are
  // here.
  if (!Record.getNumValueSites(IPVK_VTableTarget))
    New.Sites[IPVK_VTableTarget].clear();
  carryValuesOver(*Old, Record, New, Result.Record);
  Match.Result = Outcome::Recovered;
  Match.Records = {std::move(Record)};
  return Result;
}

/// Returns zero if there is no change, or nothing is known.
uint32_t StaleProfiles::getChangeOfCallees(const Function &Caller) {
  auto [It, IsNew] = ChangesOfCallees.try_emplace(&Caller);
  if (!IsNew)
    return It->second;
  ProfileMatch Match = Matcher.find(
      Caller, getIRPGOFuncName(Caller), "",
      [](const NamedInstrProfRecord &) { return RecordFit::None; });
  for (const NamedInstrProfRecord &Record : Match.Records) {
    if (std::optional<FunctionShape> Shape = getShape(Record)) {
      It->second = FunctionShape::hashCallees(Caller) - Shape->Callees;
      if (!It->second)
        break;
    }
  }
  return It->second;
}

static StringRef getSymbol(StringRef Name) {
  return Name.drop_front(Name.rfind(GlobalIdentifierDelimiter) + 1);
}

static bool haveSameBody(const FunctionShape &L, const FunctionShape &R) {
  auto List = [](const FunctionShape &Shape) {
    std::vector<std::pair<uint8_t, bool>> Conditions;
    for (const FunctionShape::Step &S : Shape.Steps)
      if (S.What != FunctionShape::Kind::None)
        Conditions.emplace_back(S.Content, S.IsInverted);
    return Conditions;
  };
  return L.Work == R.Work && List(L) == List(R);
}

ProfileMatch StaleProfiles::findRenamed(Function &F,
                                        ProfileMatcher::FitFn Fit) {
  if (Shapes.empty())
    return {};
  SmallSetVector<const Function *, 4> Callers;
  for (const Use &U : F.uses())
    if (const auto *Call = dyn_cast<CallBase>(U.getUser());
        Call && Call->isCallee(&U) && Call->getFunction() != &F &&
        Callers.insert(Call->getFunction()) && Callers.size() == MaxCallers)
      break;

  SmallSetVector<StringRef, 2> Candidates;
  for (const Function *Caller : Callers) {
    uint32_t Change = getChangeOfCallees(*Caller);
    uint32_t Hash = FunctionShape::hashCallee(F.getName()) - Change;
    // A call that has only been added leaves zero.
    if (!Change || !Hash)
      continue;
    if (Names.empty()) {
      consumeError(Reader.forEachFunctionName([&](StringRef Name) {
        Names.emplace_back(FunctionShape::hashCallee(getSymbol(Name)), Name);
      }));
      sort(Names, less_first());
    }
    auto [Begin, End] = std::equal_range(
        Names.begin(), Names.end(), std::pair(Hash, StringRef()), less_first());
    for (StringRef Name : make_second_range(make_range(Begin, End)))
      if (!F.getParent()->getFunction(getSymbol(Name)))
        Candidates.insert(Name);
  }
  if (Candidates.empty())
    return {};

  FunctionShape New = describe(
      F, std::vector<std::vector<ValueProfileCollector::CandidateInfo>>(
             IPVK_Last + 1));
  ProfileMatch Found;
  for (StringRef Name : Candidates) {
    ProfileMatch Match = Matcher.find(F, Name, "", Fit);
    std::optional<FunctionShape> Old;
    if (Match.Result != Outcome::Applied ||
        !(Old = getShape(Match.Records.front())) || !haveSameBody(*Old, New) ||
        *max_element(Match.Records.front().Counts) <= ColdCount)
      continue;
    // It may call itself.
    uint32_t Change = New.Callees - Old->Callees;
    if (Change && Change != FunctionShape::hashCallee(F.getName()) -
                                FunctionShape::hashCallee(getSymbol(Name)))
      continue;
    if (!Found.Records.empty())
      return {};
    Found = std::move(Match);
    Found.Result = Outcome::Recovered;
    Found.IsMoved = true;
  }
  NumRenamed += !Found.Records.empty();
  return Found;
}
