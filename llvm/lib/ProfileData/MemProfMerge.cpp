//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/MemProfMerge.h"
#include "llvm/ADT/APInt.h"
#include <map>
#include <set>

using namespace llvm;
using namespace memprof;

namespace {
enum class Rule { Sum, Least, Greatest };
} // namespace

static constexpr Rule getRule(Meta Field) {
  switch (Field) {
  case Meta::AllocCount:
  case Meta::TotalAccessCount:
  case Meta::TotalSize:
  case Meta::TotalLifetime:
  case Meta::NumMigratedCpu:
  case Meta::NumLifetimeOverlaps:
  case Meta::NumSameAllocCpu:
  case Meta::NumSameDeallocCpu:
  case Meta::TotalAccessDensity:
  case Meta::TotalLifetimeAccessDensity:
    return Rule::Sum;
  case Meta::MinAccessCount:
  case Meta::MinSize:
  case Meta::MinLifetime:
  case Meta::MinAccessDensity:
  case Meta::MinLifetimeAccessDensity:
    return Rule::Least;
  default:
    // Among these are the last allocation's times and processors. Of several
    // runs none is the last.
    return Rule::Greatest;
  }
}

template <class T> static T combine(Rule How, T A, T B) {
  return How == Rule::Sum     ? SaturatingAdd(A, B)
         : How == Rule::Least ? std::min(A, B)
                              : std::max(A, B);
}

/// The count is the narrowest of the sums. Hotness depends on their ratios to
/// it, so when it is full they all stop growing.
static constexpr uint64_t MaxAllocCount =
    std::numeric_limits<decltype(MemInfoBlock::AllocCount)>::max();

template <class T> static T scaleDown(T Value, uint64_t Count) {
  return (APInt(128, Value) * MaxAllocCount).udiv(Count).getZExtValue();
}

void PortableMemInfoBlock::merge(const PortableMemInfoBlock &Other) {
  uint64_t Count = uint64_t(AllocCount) + Other.AllocCount;
#define MIBEntryDef(NameTag, Name, Type)                                       \
  if (Other.Schema[to_underlying(Meta::Name)])                                 \
    Name = Schema[to_underlying(Meta::Name)]                                   \
               ? combine(getRule(Meta::Name), Name, Other.Name)                \
               : Other.Name;
#include "llvm/ProfileData/MIBEntryDef.inc"
#undef MIBEntryDef
  Schema |= Other.Schema;
  if (Count <= MaxAllocCount)
    return;
#define MIBEntryDef(NameTag, Name, Type)                                       \
  if (getRule(Meta::Name) == Rule::Sum)                                        \
    Name = scaleDown(Name, Count);
#include "llvm/ProfileData/MIBEntryDef.inc"
#undef MIBEntryDef
  AllocCount = MaxAllocCount;
}

void PortableMemInfoBlock::scale(uint64_t Weight) {
  if (AllocCount)
    Weight = std::min(Weight, MaxAllocCount / AllocCount);
#define MIBEntryDef(NameTag, Name, Type)                                       \
  if (getRule(Meta::Name) == Rule::Sum)                                        \
    Name = std::min<uint64_t>(SaturatingMultiply<uint64_t>(Name, Weight),      \
                              std::numeric_limits<Type>::max());
#include "llvm/ProfileData/MIBEntryDef.inc"
#undef MIBEntryDef
}

static void addSite(IndexedAllocationInfo &To,
                    const IndexedAllocationInfo &From) {
  To.Info.merge(From.Info);
}

static void addSite(IndexedCallSiteInfo &To, const IndexedCallSiteInfo &From) {
  To.CalleeGuids.append(From.CalleeGuids);
  sort(To.CalleeGuids);
  To.CalleeGuids.erase(unique(To.CalleeGuids), To.CalleeGuids.end());
}

template <class Site> static bool isBefore(const Site &A, const Site &B) {
  return A.CSId < B.CSId;
}

template <class Site> static void combineSites(SmallVectorImpl<Site> &Sites) {
  if (adjacent_find(Sites, std::not_fn(isBefore<Site>)) == Sites.end())
    return;
  DenseMap<CallStackId, unsigned> Places(Sites.size());
  for (size_t I = 0; I != Sites.size(); ++I) {
    auto [It, IsFirst] = Places.try_emplace(Sites[I].CSId, Places.size());
    if (!IsFirst)
      addSite(Sites[It->second], Sites[I]);
    else if (It->second != I)
      Sites[It->second] = std::move(Sites[I]);
  }
  Sites.truncate(Places.size());
}

/// Combines equal sites when there is no more room. That takes amortized
/// constant time for a site, and the space follows the number of contexts.
template <class Site>
static void appendSites(SmallVectorImpl<Site> &Sites, ArrayRef<Site> More) {
  if (Sites.size() + More.size() > Sites.capacity()) {
    combineSites(Sites);
    Sites.reserve(Sites.size() + std::max(Sites.size() / 2, More.size()));
  }
  append_range(Sites, More);
}

void IndexedMemProfRecord::merge(const IndexedMemProfRecord &Other) {
  appendSites(AllocSites, ArrayRef(Other.AllocSites));
  appendSites(CallSites, ArrayRef(Other.CallSites));
}

void memprof::combineEqualContexts(IndexedMemProfRecord &Record) {
  combineSites(Record.AllocSites);
  combineSites(Record.CallSites);
}

template <class Site> static void sortSites(SmallVectorImpl<Site> &Sites) {
  if (!is_sorted(Sites, isBefore<Site>))
    sort(Sites, isBefore<Site>);
}

void memprof::makeCanonical(IndexedMemProfData &Data) {
  auto Records = Data.Records.takeVector();
  sort(Records, less_first());
  for (auto &Entry : Records) {
    IndexedMemProfRecord &Record =
        Data.Records.insert(std::move(Entry)).first->second;
    combineEqualContexts(Record);
    sortSites(Record.AllocSites);
    sortSites(Record.CallSites);
    for (IndexedCallSiteInfo &Site : Record.CallSites)
      sort(Site.CalleeGuids);
  }
}

Expected<std::unique_ptr<DataAccessProfData>>
memprof::addDataAccesses(const DataAccessProfData *Sum,
                         const DataAccessProfData &More, uint64_t Weight) {
  struct Accesses {
    uint64_t Count = 0;
    std::set<std::pair<StringRef, uint32_t>> Locations;
  };
  std::map<SymbolHandleRef, Accesses> Sampled;
  std::set<SymbolHandleRef> Cold;
  auto Add = [&](const DataAccessProfData &Data, uint64_t Times) {
    for (const auto &[Symbol, Record] : Data.getRecords()) {
      Accesses &A = Sampled[Symbol];
      A.Count = SaturatingMultiplyAdd(Record.AccessCount, Times, A.Count);
      for (const auto &[File, Line] : Record.Locations)
        A.Locations.emplace(File, Line);
    }
    Cold.insert(Data.getKnownColdSymbols().begin(),
                Data.getKnownColdSymbols().end());
    Cold.insert(Data.getKnownColdHashes().begin(),
                Data.getKnownColdHashes().end());
  };
  if (Sum)
    Add(*Sum, 1);
  Add(More, Weight);

  auto Result = std::make_unique<DataAccessProfData>();
  for (const auto &[Symbol, A] : Sampled) {
    SmallVector<SourceLocation> Locations;
    for (auto [File, Line] : A.Locations)
      Locations.emplace_back(File, Line);
    if (Error E = Result->setDataAccessProfile(Symbol, A.Count, Locations))
      return E;
  }
  for (SymbolHandleRef Symbol : Cold)
    if (Error E = Result->addKnownSymbolWithoutSamples(Symbol))
      return E;
  return Result;
}
