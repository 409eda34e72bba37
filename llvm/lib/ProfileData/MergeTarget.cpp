//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MergeTarget.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

InstrProfKind InstrProfMerger::getCounterKind(InstrProfKind Kind) {
  // A front-end profile is one that is not IR: only text can say more.
  return Kind &
         (InstrProfKind::IRInstrumentation |
          InstrProfKind::FunctionEntryInstrumentation |
          InstrProfKind::LoopEntriesInstrumentation |
          InstrProfKind::SingleByteCoverage | InstrProfKind::FunctionEntryOnly);
}

static std::string describe(InstrProfKind Kind) {
  auto Has = [&](InstrProfKind Flag) { return static_cast<bool>(Kind & Flag); };
  std::string Text = Has(InstrProfKind::FunctionEntryOnly) ? "function coverage"
                     : Has(InstrProfKind::SingleByteCoverage) ? "block coverage"
                                                              : "counts";
  if (Has(InstrProfKind::FunctionEntryInstrumentation))
    Text += " (entry first)";
  if (Has(InstrProfKind::LoopEntriesInstrumentation))
    Text += " (with loop entries)";
  return Text;
}

static Error checkAddable(InstrProfKind Kind, InstrProfKind Others) {
  InstrProfKind Difference = InstrProfMerger::getCounterKind(Kind ^ Others);
  if (static_cast<bool>(Difference & InstrProfKind::IRInstrumentation))
    return createStringError(
        "Merge IR generated profile with Clang generated profile.");
  if (Difference != InstrProfKind::Unknown)
    return createStringError("a profile of " + describe(Kind) +
                             " cannot be added to one of " + describe(Others));
  return Error::success();
}

Error InputExtras::addKind(InstrProfKind Next, bool NextHasRecords) {
  if (HasRecords && NextHasRecords)
    if (Error E = checkAddable(Next, Kind))
      return E;
  // What has no records has no say in what those of the others mean.
  constexpr InstrProfKind Traced = InstrProfKind::TemporalProfile;
  Kind = (HasRecords || !NextHasRecords ? Kind : Kind & Traced) |
         (NextHasRecords || !HasRecords ? Next : Next & Traced);
  HasRecords |= NextHasRecords;
  return Error::success();
}

MergeTarget::Lookup::Lookup(MergeTarget &Target, size_t ExpectedNames)
    : Target(Target) {
  Results.reserve(ExpectedNames);
  std::unique_lock<std::shared_mutex> Guard(Target.TableLock);
  auto &Table = Target.Writer.getProfileData();
  if (Table.empty())
    Table = StringMap<InstrProfWriter::ProfilingData>(ExpectedNames);
}

void MergeTarget::Lookup::add(StringRef Name) {
  Chars += Name;
  Sizes.push_back(Name.size());
  if (Sizes.size() == Sizes.capacity())
    flush();
}

// Each step is taken for the whole batch. That spares locks, and lets the cache
// misses of the lookups overlap.
void MergeTarget::Lookup::flush() {
  struct Query {
    StringRef Name, NewName;
    uint32_t TableHash;
    Function *Found = nullptr;
  };
  SmallVector<Query, 64> Batch;
  StringRef Rest = Chars;
  for (size_t Size : Sizes) {
    StringRef Name = Rest.take_front(Size);
    StringRef NewName = Target.Cfg.Remap ? Target.Cfg.Remap(Name) : Name;
    Batch.push_back({Name, NewName, StringMapImpl::hash(NewName)});
    Rest = Rest.drop_front(Size);
  }

  auto &Table = Target.Writer.getProfileData();
  bool FoundAll = true;
  {
    std::shared_lock<std::shared_mutex> Guard(Target.TableLock);
    for (Query &Q : Batch) {
      auto It = Table.find(Q.NewName, Q.TableHash);
      if (It != Table.end())
        Q.Found = &*It;
      else
        FoundAll = false;
    }
  }
  if (!FoundAll) {
    std::unique_lock<std::shared_mutex> Guard(Target.TableLock);
    for (Query &Q : Batch)
      if (!Q.Found && !Q.Name.empty())
        Q.Found = &*Table.try_emplace_with_hash(Q.NewName, Q.TableHash).first;
  }

  for (const Query &Q : Batch) {
    bool IsOwnName = Q.Found && Q.Name.data() == Q.NewName.data() &&
                     Q.Name.size() == Q.NewName.size();
    uint64_t Hash = IsOwnName ? Q.Found->second.NameHash.load() : 0;
    if (!Hash) {
      Hash = IndexedInstrProf::ComputeHash(Q.Name);
      if (IsOwnName)
        Q.Found->second.NameHash.store(Hash, std::memory_order_relaxed);
    }
    Results.push_back({Hash, Q.Found});
  }
  Chars.clear();
  Sizes.clear();
}

std::vector<MergeTarget::Lookup::Result> MergeTarget::Lookup::take() {
  flush();
  return std::move(Results);
}

Error MergeTarget::admit(const InputExtras &Extras) {
  if (!Extras.HasRecords)
    return Error::success();
  std::lock_guard<std::mutex> Guard(ExtrasLock);
  if (!CounterKind)
    CounterKind = Extras.Kind;
  return checkAddable(Extras.Kind, *CounterKind);
}

void MergeTarget::addExtras(InputExtras &Extras) {
  std::lock_guard<std::mutex> Guard(ExtrasLock);
  cantFail(Total.addKind(Extras.Kind, Extras.HasRecords));
  Writer.addBinaryIds(Extras.BinaryIds);
  for (StringRef Name : Extras.VTableNames)
    Writer.addVTableName(Name);
  Writer.addTemporalProfileTraces(Extras.Traces, Extras.TraceStreamSize);
}

void MergeTarget::addRecord(Function *F, uint64_t Hash,
                            InstrProfRecord &&Record, uint64_t Weight,
                            StringRef Input) {
  if (!F)
    return Cfg.Warn(
        make_error<InstrProfError>(instrprof_error::malformed,
                                   "a function that has no name is left out"),
        Input, "");
  bool Warned = false;
  auto WarnOnce = [&](Error E) {
    if (std::exchange(Warned, true))
      consumeError(std::move(E));
    else
      Cfg.Warn(std::move(E), Input, F->getKey());
  };
  // Neighbours share a lock, which then stays in one thread's cache.
  std::lock_guard<std::mutex> Guard(
      RecordLocks[reinterpret_cast<uintptr_t>(F) / 4096 % RecordLocks.size()]);
  InstrProfWriter::addRecord(F->second, Hash, std::move(Record), Weight,
                             WarnOnce);
}

void MergeTarget::addEachShape(function_ref<void(ShapeVisitor)> ForEach,
                               ArrayRef<Lookup::Result> Functions) {
  DenseMap<uint64_t, uint64_t> NewNames;
  if (Cfg.Remap)
    for (auto [NameHash, F] : Functions)
      if (F)
        NewNames[ShapeKey(NameHash, 0).getNamePart()] =
            IndexedInstrProf::ComputeHash(F->getKey());
  std::lock_guard<std::mutex> Guard(ExtrasLock);
  ForEach([&](ShapeKey Key, StringRef Shape) {
    auto It = NewNames.find(Key.getNamePart());
    Writer.addShape(It == NewNames.end() ? Key : Key.rename(It->second), Shape);
  });
}

size_t MergeTarget::getNumFunctions() {
  std::shared_lock<std::shared_mutex> Guard(TableLock);
  return Writer.getProfileData().size();
}

void MergeTarget::finish() {
  auto &Table = Writer.getProfileData();
  for (Function &F : make_early_inc_range(Table))
    if (F.second.empty())
      Table.erase(F.getKey());
  // Only a mix of profiles without records can be refused, and says nothing.
  consumeError(Writer.mergeProfileKind(
      Total.Kind & ~InstrProfKind::FrontendInstrumentation));
}
