//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// See IndexedMemProfData.cpp for the formats.
///
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/IndexedMemProfReader.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ProfileData/IndexedMemProfData.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace memprof;

static constexpr uint64_t Word = sizeof(uint64_t);

static Error malformed(const Twine &Cause) {
  return make_error<InstrProfError>(instrprof_error::malformed,
                                    "memprof " + Cause);
}

/// Advances over \p Count items, and fails \p At if they are not there.
static void skip(const DataExtractor &In, DataExtractor::Cursor &At,
                 uint64_t Count, uint64_t Size) {
  In.skip(At,
          std::min<uint64_t>(SaturatingMultiply(Count, Size), In.size() + 1));
}

Error IndexedMemProfReader::deserialize(StringRef File, uint64_t Offset) {
  DataExtractor In(File, /*IsLittleEndian=*/true, /*AddressSize=*/Word);
  DataExtractor::Cursor At(Offset);
  uint64_t Number = In.getU64(At);
  if (At &&
      (Number < MinimumSupportedVersion || Number > MaximumSupportedVersion))
    return make_error<InstrProfError>(
        instrprof_error::unsupported_version,
        formatv("MemProf version {} not supported; "
                "requires version between {} and {}, inclusive",
                Number, MinimumSupportedVersion, MaximumSupportedVersion));
  Version = IndexedVersion(Number);

  uint64_t Offsets[5] = {};
  for (int I : seq(Version == Version2 ? 5 : Version == Version3 ? 3 : 4))
    Offsets[I] = In.getU64(At);
  const unsigned char *SummaryStart = File.bytes_begin() + At.tell();
  uint32_t NumSummaryFields = Version >= Version4 ? In.getU32(At) : 0;
  skip(In, At, NumSummaryFields, Word);
  const unsigned char *SchemaStart = File.bytes_begin() + At.tell();
  skip(In, At, In.getU64(At), Word);
  if (errorToBool(At.takeError()))
    return malformed("header is truncated");

  if (Error E = readMemProfSchema(SchemaStart).moveInto(Schema))
    return E;
  if (is_contained(Schema, Meta::Start) ||
      !all_of(getHotColdSchema(),
              [&](Meta Field) { return is_contained(Schema, Field); }))
    return malformed("schema invalid");

  if (Version == Version2) {
    auto [RecordBuckets, Frames, FrameBuckets, Stacks, StackBuckets] = Offsets;
    if (Error E = ProfileTable::create(File, Frames, FrameBuckets)
                      .moveInto(FrameTable))
      return E;
    if (Error E = ProfileTable::create(File, Stacks, StackBuckets, Word)
                      .moveInto(CallStackTable))
      return E;
    return ProfileTable::create(File, At.tell(), RecordBuckets)
        .moveInto(Records);
  }

  auto [Stacks, FirstRecord, RecordBuckets, Accesses, Unused] = Offsets;
  FrameArray = File.slice(At.tell(), Stacks);
  Tree = File.slice(Stacks, FirstRecord);
  if (At.tell() > Stacks || Stacks > FirstRecord ||
      Tree.size() % sizeof(LinearFrameId))
    return malformed("sections are out of order");
  if (Error E = ProfileTable::create(File, FirstRecord, RecordBuckets)
                    .moveInto(Records))
    return E;
  if (Version < Version4)
    return Error::success();

  if (NumSummaryFields < MemProfSummary::getNumSummaryFields())
    return malformed("summary is too short");
  Summary = MemProfSummary::deserialize(SummaryStart);
  if (!Accesses)
    return Error::success();
  if (Accesses <= RecordBuckets || Accesses > File.size())
    return malformed("sections are out of order");
  DataAccess = std::make_unique<DataAccessProfData>();
  const unsigned char *Start = File.bytes_begin() + Accesses;
  if (Error E = DataAccess->deserialize(Start, File.size() - Accesses))
    return malformed("data access profile: " + toString(std::move(E)));
  Summary->buildDataAccessSummary(*DataAccess);
  return Error::success();
}

Expected<IndexedMemProfRecord>
IndexedMemProfReader::decodeRecord(StringRef Bytes) const {
  DataExtractor In(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/Word);
  DataExtractor::Cursor At(0);
  uint64_t IdSize = hasTree() ? sizeof(LinearCallStackId) : sizeof(CallStackId);
  skip(In, At, In.getU64(At),
       IndexedAllocationInfo().serializedSize(Schema, Version));
  for (uint64_t NumSites = In.getU64(At); NumSites && At; --NumSites) {
    In.skip(At, IdSize);
    if (Version >= Version4)
      skip(In, At, In.getU64(At), sizeof(GlobalValue::GUID));
  }
  if (errorToBool(At.takeError()) || At.tell() != Bytes.size())
    return malformed("record has the wrong size");
  return IndexedMemProfRecord::deserialize(Schema, Bytes.bytes_begin(),
                                           Version);
}

static Error noData() {
  return make_error<InstrProfError>(instrprof_error::invalid_prof,
                                    "no memprof data available in profile");
}

Expected<IndexedMemProfRecord>
IndexedMemProfReader::getIndexedRecord(GlobalValue::GUID Function) const {
  if (!Records)
    return noData();
  std::optional<StringRef> Bytes;
  if (Error E = Records->find(Function).moveInto(Bytes))
    return E;
  if (!Bytes)
    return make_error<InstrProfError>(
        instrprof_error::unknown_function,
        "memprof record not found for function hash " + Twine(Function));
  return decodeRecord(*Bytes);
}

Error IndexedMemProfReader::forEachRecord(
    function_ref<Error(GlobalValue::GUID, IndexedMemProfRecord)> Fn,
    function_ref<bool(GlobalValue::GUID)> IsWanted) const {
  if (!Records)
    return noData();
  return Records->forEach([&](const ProfileTable::Entry &Entry) -> Error {
    if (Entry.Key.size() != Word || Entry.Hash >= CallStackCursor::InvalidId ||
        support::endian::read64le(Entry.Key.data()) != Entry.Hash)
      return malformed("record has a damaged key");
    if (IsWanted && !IsWanted(Entry.Hash))
      return Error::success();
    Expected<IndexedMemProfRecord> Record = decodeRecord(Entry.Data);
    return Record ? Fn(Entry.Hash, std::move(*Record)) : Record.takeError();
  });
}

Expected<CallStackCursor>
IndexedMemProfReader::getCallStack(CallStackId Id) const {
  if (hasTree()) {
    constexpr size_t Size = sizeof(LinearFrameId);
    if (Id < Tree.size() / Size) {
      StringRef Rest = Tree.drop_front((Id + 1) * Size);
      uint32_t NumFrames = support::endian::read32le(Rest.data() - Size);
      if (NumFrames && NumFrames <= Rest.size() / Size)
        return CallStackCursor(Rest, NumFrames, /*IsTree=*/true);
    }
  } else {
    std::optional<StringRef> Ids;
    if (Error E = CallStackTable.find(Id).moveInto(Ids))
      return E;
    if (uint32_t NumFrames = Ids ? Ids->size() / sizeof(FrameId) : 0;
        NumFrames && Id < CallStackCursor::InvalidId)
      return CallStackCursor(*Ids, NumFrames, /*IsTree=*/false);
  }
  return malformed("call stack not found for call stack id " + Twine(Id));
}

Expected<Frame> IndexedMemProfReader::getFrame(FrameId Id) const {
  constexpr size_t Size = Frame::serializedSize();
  std::optional<StringRef> Bytes;
  if (hasTree() && Id < FrameArray.size() / Size)
    Bytes = FrameArray.substr(Id * Size, Size);
  else if (Error E = FrameTable.find(Id).moveInto(Bytes))
    return E;
  // The last byte is a bool.
  if (!Bytes || Bytes->size() != Size || uint8_t(Bytes->back()) > 1)
    return malformed("frame not found for frame id " + Twine(Id));
  Frame Result = Frame::deserialize(Bytes->bytes_begin());
  if (Result.Function >= CallStackCursor::InvalidId)
    return malformed("frame has an impossible function");
  return Result;
}

Expected<MemProfRecord>
IndexedMemProfReader::expand(const IndexedMemProfRecord &Record) const {
  auto Read = [&](CallStackId Id, std::vector<Frame> &Frames) -> Error {
    Expected<CallStackCursor> Stack = getCallStack(Id);
    if (!Stack)
      return Stack.takeError();
    Frames.resize(Stack->size());
    for (Frame &F : Frames)
      if (Error E = getFrame(Stack->next()).moveInto(F))
        return E;
    return Error::success();
  };
  Error First = Error::success();
  MemProfRecord Result = Record.toMemProfRecord([&](CallStackId Id) {
    std::vector<Frame> Frames;
    if (!First)
      First = Read(Id, Frames);
    return Frames;
  });
  if (First)
    return First;
  return Result;
}

Expected<MemProfRecord>
IndexedMemProfReader::getMemProfRecord(GlobalValue::GUID Function) const {
  Expected<IndexedMemProfRecord> Record = getIndexedRecord(Function);
  if (!Record)
    return Record.takeError();
  return expand(*Record);
}

/// Calls \p Fn for each two adjacent frames of each stack, at least once.
Error IndexedMemProfReader::forEachCall(
    function_ref<void(FrameId Caller, FrameId Callee)> Fn) const {
  auto Walk = [&](CallStackCursor Stack, size_t NumFrames) {
    for (FrameId Callee = Stack.next(), Caller; --NumFrames; Callee = Caller)
      Fn(Caller = Stack.next(), Callee);
  };
  if (!hasTree())
    return CallStackTable.forEach([&](const ProfileTable::Entry &Entry) {
      Expected<CallStackCursor> Stack = getCallStack(Entry.Hash);
      if (Stack)
        Walk(*Stack, Stack->size());
      return Stack.takeError();
    });

  // A stack is its length and its frames. Those from a jump on are another's.
  ArrayRef<support::little32_t> Elements(
      reinterpret_cast<const support::little32_t *>(Tree.data()),
      Tree.size() / sizeof(LinearFrameId));
  for (size_t Id = 0; Id < Elements.size();) {
    Expected<CallStackCursor> Stack = getCallStack(Id);
    if (!Stack)
      return Stack.takeError();
    size_t Stored = 1;
    while (Stored < Stack->size() && Elements[Id + Stored] >= 0)
      ++Stored;
    Walk(*Stack, Stored);
    Id += 1 + Stored;
  }
  return Error::success();
}

Error IndexedMemProfReader::forEachFrameId(
    function_ref<Error(FrameId)> Fn) const {
  for (FrameId Id : seq<FrameId>(FrameArray.size() / Frame::serializedSize()))
    if (Error E = Fn(Id))
      return E;
  return FrameTable.forEach(
      [&](const ProfileTable::Entry &Entry) { return Fn(Entry.Hash); });
}

Expected<CallEdgeMap> IndexedMemProfReader::getCallEdges(
    function_ref<bool(GlobalValue::GUID)> IsWanted) const {
  // Most frames are not wanted, and the filter says so without a lookup.
  DenseMap<FrameId, SmallDenseSet<FrameId>> Callees;
  std::bitset<1 << 16> Filter;
  CallEdgeMap Edges;
  if (Error E = forEachFrameId([&](FrameId Id) {
        Expected<Frame> F = getFrame(Id);
        if (F && Id < CallStackCursor::InvalidId && IsWanted(F->Function)) {
          Callees.try_emplace(Id);
          Filter.set(Id % Filter.size());
          Edges.try_emplace(F->Function);
        }
        return F.takeError();
      }))
    return E;
  if (Edges.empty())
    return Edges;

  if (Error E = forEachCall([&](FrameId Caller, FrameId Callee) {
        if (Filter[Caller % Filter.size()])
          if (auto It = Callees.find(Caller); It != Callees.end())
            It->second.insert(Callee);
      }))
    return E;

  auto AddEdge = [&](FrameId Id, GlobalValue::GUID Callee) {
    Frame F = cantFail(getFrame(Id));
    Edges[F.Function].emplace_back(LineLocation(F.LineOffset, F.Column),
                                   Callee);
  };
  for (const auto &[Caller, Ids] : Callees)
    for (FrameId Id : Ids) {
      Expected<Frame> Callee = getFrame(Id);
      if (!Callee)
        return Callee.takeError();
      AddEdge(Caller, Callee->Function);
    }
  DenseSet<FrameId> Leaves;
  auto AddLeaves = [&](GlobalValue::GUID,
                       const IndexedMemProfRecord &Record) -> Error {
    for (const IndexedAllocationInfo &Site : Record.AllocSites) {
      Expected<CallStackCursor> Stack = getCallStack(Site.CSId);
      if (!Stack)
        return Stack.takeError();
      if (FrameId Id = Stack->next(); Callees.contains(Id))
        Leaves.insert(Id);
    }
    return Error::success();
  };
  if (Error E = forEachRecord(AddLeaves, IsWanted))
    return E;
  for (FrameId Id : Leaves)
    AddEdge(Id, 0);

  for (auto It = Edges.begin(); It != Edges.end(); ++It) {
    SmallVector<CallEdgeTy, 0> &Calls = It->second;
    sort(Calls);
    Calls.erase(unique(Calls), Calls.end());
    if (Calls.empty())
      Edges.erase(It);
  }
  return Edges;
}

CallEdgeMap IndexedMemProfReader::getMemProfCallerCalleePairs() const {
  return expectedToOptional(
             getCallEdges([](GlobalValue::GUID) { return true; }))
      .value_or(CallEdgeMap());
}

/// Older writers list a context once for each time that \p Function is inlined
/// at its first address. Those copies must not be added together.
static void dropRepeats(SmallVectorImpl<IndexedAllocationInfo> &Sites,
                        GlobalValue::GUID Function,
                        const IndexedMemProfData &Data) {
  auto CountCopies = [&](CallStackId Id) {
    size_t Count = 0;
    for (FrameId FId : Data.CallStacks.find(Id)->second) {
      const Frame &F = Data.Frames.find(FId)->second;
      Count += F.Function == Function;
      if (!F.IsInlineFrame)
        break;
    }
    return Count;
  };
  auto *Kept = Sites.begin();
  for (auto *It = Sites.begin(), *End = Sites.end(); It != End; ++It) {
    for (size_t Count = 1;
         It + 1 != End && It[0] == It[1] && Count < CountCopies(It->CSId);
         ++Count)
      ++It;
    *Kept++ = *It;
  }
  Sites.erase(Kept, Sites.end());
}

Expected<IndexedMemProfData> IndexedMemProfReader::getIndexedData() const {
  // The IDs in the file are its own, and those in the result are hashes.
  IndexedMemProfData Data;
  DenseMap<FrameId, FrameId> FrameIds;
  DenseMap<CallStackId, CallStackId> StackIds;
  SmallVector<FrameId, 64> Frames;
  auto Translate = [&](CallStackId &Id) -> Error {
    Expected<CallStackCursor> Stack = getCallStack(Id);
    if (!Stack)
      return Stack.takeError();
    auto [Known, IsNew] = StackIds.try_emplace(Id);
    for (Frames.clear(); IsNew && !Stack->empty();) {
      auto [It, IsNewFrame] = FrameIds.try_emplace(Stack->next());
      if (IsNewFrame) {
        Expected<Frame> F = getFrame(It->first);
        if (!F)
          return F.takeError();
        It->second = Data.addFrame(*F);
      }
      Frames.push_back(It->second);
    }
    if (IsNew)
      Known->second = Data.addCallStack(ArrayRef(Frames));
    Id = Known->second;
    return Error::success();
  };
  auto Add = [&](GlobalValue::GUID Function,
                 IndexedMemProfRecord Record) -> Error {
    for (IndexedAllocationInfo &Site : Record.AllocSites)
      if (Error E = Translate(Site.CSId))
        return E;
    dropRepeats(Record.AllocSites, Function, Data);
    for (IndexedCallSiteInfo &Site : Record.CallSites)
      if (Error E = Translate(Site.CSId))
        return E;
    if (!Data.Records.try_emplace(Function, std::move(Record)).second)
      return malformed("function has two records");
    return Error::success();
  };
  if (Error E = forEachRecord(Add))
    return E;
  return Data;
}

Expected<AllMemProfData> IndexedMemProfReader::getAllMemProfData() const {
  AllMemProfData All;
  All.HeapProfileRecords.reserve(Records ? Records->size() : 0);
  if (Error E = forEachRecord([&](GlobalValue::GUID Function,
                                  IndexedMemProfRecord Record) {
        All.HeapProfileRecords.push_back({Function, {}});
        return expand(Record).moveInto(All.HeapProfileRecords.back().Record);
      }))
    return E;
  All.YamlifiedDataAccessProfiles = getYamlDataAccesses();
  return All;
}

YamlDataAccessProfData IndexedMemProfReader::getYamlDataAccesses() const {
  YamlDataAccessProfData Yaml;
  if (!DataAccess)
    return Yaml;
  for (const auto &[Symbol, Record] : DataAccess->getRecords())
    Yaml.Records.emplace_back(Symbol, Record.AccessCount, Record.Locations);
  for (StringRef Symbol : DataAccess->getKnownColdSymbols())
    Yaml.KnownColdSymbols.emplace_back(Symbol);
  Yaml.KnownColdStrHashes = DataAccess->getKnownColdHashes();
  stable_sort(Yaml.Records, [](const auto &A, const auto &B) {
    return A.AccessCount > B.AccessCount;
  });
  sort(Yaml.KnownColdSymbols);
  sort(Yaml.KnownColdStrHashes);
  return Yaml;
}
