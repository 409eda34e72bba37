//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Steps are matched like the lines of a diff, by ever weaker evidence. Each
/// round but the last works in the gaps that the ones before have left:
///
/// 1. The condition, and the callees around it.
/// 2. The condition alone, as where a new check has come between it and a call.
/// 3. The callees alone, as where the condition has been edited.
/// 4. Neighbourhood: a lone branch that leads where a lone old one did.
///
/// Code that has moved is found by repeating the first round on all that is
/// left.
///
/// A diff is quadratic in what differs. So long lists are first cut at runs of
/// steps that occur once in each, and a piece that is still too long is left
/// out.
///
//===----------------------------------------------------------------------===//

#include "ShapeMatcher.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

using namespace llvm;
using Step = FunctionShape::Step;
using Kind = FunctionShape::Kind;

/// The most elements of both lists that a diff gets. It then takes up to 8 MB.
static constexpr size_t MaxDiffSize = 1024;

namespace {

/// An element's index, and a key that must be equal for it to match.
using Item = std::pair<unsigned, uint32_t>;

class Aligner {
public:
  Aligner(size_t NumOld, size_t NumNew) : OldOf(NumNew), NewOf(NumOld) {}

  void pair(unsigned Old, unsigned New) {
    OldOf[New] = Old;
    NewOf[Old] = New;
  }

  void unpair(unsigned New) {
    NewOf[*OldOf[New]].reset();
    OldOf[New].reset();
  }

  void align(ArrayRef<Item> Old, ArrayRef<Item> New) {
    if (Old.size() + New.size() <= MaxDiffSize)
      return diff(Old, New);
    size_t OldDone = 0, NewDone = 0;
    for (auto [O, N] : findLandmarks(Old, New)) {
      diff(Old.slice(OldDone, O - OldDone), New.slice(NewDone, N - NewDone));
      OldDone = O;
      NewDone = N;
    }
    diff(Old.drop_front(OldDone), New.drop_front(NewDone));
  }

  Matching OldOf, NewOf;

private:
  /// Returns ascending pairs of places where the same rare run starts.
  static std::vector<std::pair<size_t, size_t>>
  findLandmarks(ArrayRef<Item> Old, ArrayRef<Item> New) {
    constexpr size_t Length = 4, Repeated = -1;
    using Run = std::tuple<uint32_t, uint32_t, uint32_t, uint32_t>;
    auto RunAt = [](ArrayRef<Item> L, size_t I) {
      return Run(L[I].second, L[I + 1].second, L[I + 2].second,
                 L[I + 3].second);
    };
    auto IndexRuns = [&](ArrayRef<Item> List) {
      DenseMap<Run, size_t> Places;
      for (size_t I = 0; I + Length <= List.size(); ++I)
        if (auto [It, IsNew] = Places.try_emplace(RunAt(List, I), I); !IsNew)
          It->second = Repeated;
      return Places;
    };
    DenseMap<Run, size_t> InOld = IndexRuns(Old), InNew = IndexRuns(New);
    std::vector<std::pair<size_t, size_t>> Found;
    for (size_t N = 0; N + Length <= New.size(); ++N) {
      size_t O = InOld.lookup_or(RunAt(New, N), Repeated);
      if (O != Repeated && InNew.at(RunAt(New, N)) == N &&
          (Found.empty() || O > Found.back().first))
        Found.emplace_back(O, N);
    }
    return Found;
  }

  void diff(ArrayRef<Item> Old, ArrayRef<Item> New) {
    while (!Old.empty() && !New.empty() &&
           Old.front().second == New.front().second)
      pair(Old.consume_front().first, New.consume_front().first);
    while (!Old.empty() && !New.empty() &&
           Old.back().second == New.back().second)
      pair(Old.consume_back().first, New.consume_back().first);
    if (!Old.empty() && !New.empty() && Old.size() + New.size() <= MaxDiffSize)
      longestCommonSequence<unsigned, uint32_t, ArrayRef<Item>>(
          Old, New, std::equal_to<uint32_t>(),
          [&](unsigned O, unsigned N) { pair(O, N); });
  }
};

class StepMatcher : public Aligner {
public:
  StepMatcher(const FunctionShape &Old, const FunctionShape &New)
      : Aligner(Old.Steps.size(), New.Steps.size()), Old(Old), New(New),
        IsSwapped(New.Steps.size()) {
    auto ByAll = [](const Step &S) { return S.Content << 8 | S.Anchor; };
    auto ByContent = [](const Step &S) { return S.Content; };
    auto ByAnchor = [](const Step &S) { return S.Anchor ? S.Anchor : NoKey; };
    const Gap Whole = {{0, Old.Steps.size()}, {0, New.Steps.size()}};
    alignBy(Whole, ByAll);
    for (const Gap &G : findGaps())
      alignBy(G, ByContent);
    std::vector<Gap> Gaps = findGaps();
    alignBy(Whole, ByAll);
    for (auto [Index, O] : enumerate(OldOf))
      IsSwapped[Index] =
          O && Old.Steps[*O].IsInverted != New.Steps[Index].IsInverted;

    OldProbes = findProbes(Old);
    NewProbes = findProbes(New);
    for (const Gap &G : Gaps)
      matchEdited(G, ByAnchor);
    dropTwins();
  }

  const FunctionShape &Old, &New;
  /// Whether a step's two edges are in the other order than those of its match.
  std::vector<bool> IsSwapped;

private:
  static constexpr int NoKey = -1;
  using Range = std::pair<unsigned, unsigned>;
  struct Gap {
    Range InOld, InNew;
  };

  template <class KeyFn>
  static std::vector<Item> collect(const FunctionShape &Shape,
                                   const Matching &Matched, Range R,
                                   KeyFn Key) {
    std::vector<Item> Items;
    for (unsigned I : seq(R.first, R.second)) {
      const Step &S = Shape.Steps[I];
      // A branch may have become a select.
      unsigned Class = unsigned(S.isTwoWay() ? Kind::Test : S.What);
      if (S.What != Kind::None && !Matched[I] && int(Key(S)) != NoKey)
        Items.emplace_back(I, Class << 16 | Key(S));
    }
    return Items;
  }

  template <class KeyFn> void alignBy(const Gap &G, KeyFn Key) {
    align(collect(Old, NewOf, G.InOld, Key), collect(New, OldOf, G.InNew, Key));
  }

  /// Returns what lies between the matches, which must be in order.
  std::vector<Gap> findGaps() const {
    std::vector<Gap> Gaps;
    unsigned O = 0, N = 0;
    for (unsigned I : seq<unsigned>(OldOf.size() + 1)) {
      if (I != OldOf.size() && !OldOf[I])
        continue;
      unsigned End = I == OldOf.size() ? NewOf.size() : *OldOf[I];
      if (O < End && N < I)
        Gaps.push_back({{O, End}, {N, I}});
      O = End + 1;
      N = I + 1;
    }
    return Gaps;
  }

  /// If a new step repeats the one beside it, either may be the old one.
  void dropTwins() {
    std::optional<unsigned> Last;
    for (auto [Index, S] : enumerate(New.Steps)) {
      if (S.What == Kind::None)
        continue;
      std::optional<unsigned> Before = std::exchange(Last, Index);
      if (!Before || New.Steps[*Before].What != S.What ||
          New.Steps[*Before].Content != S.Content ||
          !OldOf[*Before] == !OldOf[Index])
        continue;
      unsigned Matched = OldOf[Index] ? Index : *Before;
      uint8_t Anchor = Old.Steps[*OldOf[Matched]].Anchor;
      if (S.Anchor == New.Steps[*Before].Anchor ||
          New.Steps[Matched].Anchor != Anchor)
        unpair(Matched);
    }
  }

  /// Returns the step of each probe, by the probe's number.
  static std::vector<unsigned> findProbes(const FunctionShape &Shape) {
    std::vector<unsigned> Probes(1);
    for (auto [Index, S] : enumerate(Shape.Steps))
      if (S.HasProbe)
        Probes.push_back(Index);
    return Probes;
  }

  bool leadToSameStep(const FunctionShape::Edge &O,
                      const FunctionShape::Edge &N) const {
    return O.To && O.To < OldProbes.size() && N.To && N.To < NewProbes.size() &&
           OldOf[NewProbes[N.To]] == OldProbes[O.To];
  }

  /// An edited condition does not say which way round it is. Where the edges
  /// lead does, if that shows at all.
  std::optional<bool> findOrder(const Step &O, const Step &N) const {
    if (O.What != Kind::Test || N.What != Kind::Test)
      return std::nullopt;
    auto Fits = [&](bool Swapped) {
      return leadToSameStep(O.Edges[0], N.Edges[Swapped]) +
             leadToSameStep(O.Edges[1], N.Edges[!Swapped]);
    };
    if (Fits(false) == Fits(true))
      return std::nullopt;
    return Fits(true) > Fits(false);
  }

  template <class KeyFn> void matchEdited(const Gap &G, KeyFn ByAnchor) {
    auto ByKind = [](const Step &) { return 0; };
    Matching Before(OldOf.begin() + G.InNew.first,
                    OldOf.begin() + G.InNew.second);
    alignBy(G, ByAnchor);
    std::vector<Item> LeftOld = collect(Old, NewOf, G.InOld, ByKind);
    std::vector<Item> LeftNew = collect(New, OldOf, G.InNew, ByKind);
    if (LeftOld.size() == LeftNew.size())
      for (auto [O, N] : zip_equal(LeftOld, LeftNew))
        if (O.second == N.second &&
            (Old.Steps[O.first].What == Kind::Switch ||
             findOrder(Old.Steps[O.first], New.Steps[N.first])))
          pair(O.first, N.first);
    for (unsigned N : seq(G.InNew.first, G.InNew.second)) {
      if (!OldOf[N] || Before[N - G.InNew.first] || !New.Steps[N].isTwoWay())
        continue;
      if (auto Swapped = findOrder(Old.Steps[*OldOf[N]], New.Steps[N]))
        IsSwapped[N] = *Swapped;
      else
        unpair(N);
    }
  }

  std::vector<unsigned> OldProbes, NewProbes;
};

} // namespace

/// Edges go by their values, or by their positions if they are those of a jump.
/// But a new enumerator or label shifts those, which shows in where they lead.
static Matching matchEdges(const Step &Old, const Step &New) {
  auto GetKey = [](const Step &S, unsigned Index) {
    return S.What == Kind::Jump ? Index : Index ? S.Edges[Index].Case + 1 : 0;
  };
  DenseMap<unsigned, unsigned> ByKey;
  SmallVector<uint8_t> OldBodies, NewBodies;
  for (auto [Index, E] : enumerate(Old.Edges)) {
    ByKey[GetKey(Old, Index)] = Index;
    OldBodies.push_back(E.Body);
  }
  Matching Result(New.Edges.size());
  unsigned NumAlike = 0;
  for (auto [Index, E] : enumerate(New.Edges)) {
    NewBodies.push_back(E.Body);
    if (auto It = ByKey.find(GetKey(New, Index)); It != ByKey.end()) {
      Result[Index] = It->second;
      NumAlike += E.Body == OldBodies[It->second];
      ByKey.erase(It);
    }
  }
  if (Old.Edges.size() == New.Edges.size())
    return Result;
  // The hashes are short, so one more can be chance.
  Matching ByBody = matchSites(OldBodies, NewBodies);
  return ByBody.size() - count(ByBody, std::nullopt) > NumAlike + 1 ? ByBody
                                                                    : Result;
}

/// The count of a case that is gone goes to the default.
static SmallVector<std::optional<uint64_t>, 2>
carryEdgesOver(const Step &Old, ArrayRef<uint64_t> Counts, const Step &New) {
  SmallVector<uint64_t> Left(Counts);
  SmallVector<std::optional<uint64_t>, 2> Result;
  for (auto [E, From] : zip_equal(New.Edges, matchEdges(Old, New))) {
    // That other code never ran says nothing of this.
    bool IsNew = !From || (!Left[*From] && E.Body != Old.Edges[*From].Body);
    Result.push_back(IsNew ? std::nullopt
                           : std::optional(std::exchange(Left[*From], 0)));
  }
  for (uint64_t Count : Left)
    if (Count && New.What == Kind::Switch)
      Result.front() = SaturatingAdd(Result.front().value_or(0), Count);
  return Result;
}

std::vector<SmallVector<std::optional<uint64_t>, 2>>
llvm::carryCountsOver(const FunctionShape &Old,
                      const FunctionShape::Counts &Counts,
                      const FunctionShape &New) {
  StepMatcher Matcher(Old, New);
  std::vector<SmallVector<std::optional<uint64_t>, 2>> Result(New.Steps.size());
  for (auto [N, O, Edges] : enumerate(Matcher.OldOf, Result)) {
    if (!O || Counts.Steps[*O].empty())
      continue;
    const Step &S = New.Steps[N];
    ArrayRef<uint64_t> Known = Counts.Steps[*O];
    if (S.What == Kind::Switch || S.What == Kind::Jump)
      Edges = carryEdgesOver(Old.Steps[*O], Known, S);
    else
      Edges.assign(Known.begin(), Known.end());
    if (S.isTwoWay() && Matcher.IsSwapped[N])
      std::swap(Edges[0], Edges[1]);
  }
  return Result;
}

Matching llvm::matchSites(ArrayRef<uint8_t> Old, ArrayRef<uint8_t> New) {
  auto Number = [](ArrayRef<uint8_t> Hashes) {
    std::vector<Item> Items;
    for (auto [Index, Hash] : enumerate(Hashes))
      Items.emplace_back(Index, Hash);
    return Items;
  };
  Aligner Sites(Old.size(), New.size());
  Sites.align(Number(Old), Number(New));
  return std::move(Sites.OldOf);
}
