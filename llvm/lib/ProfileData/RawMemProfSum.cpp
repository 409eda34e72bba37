//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/RawMemProfSum.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/MemProfMerge.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace memprof;

/// No program is loaded this high, and it is not a reserved key of DenseMap.
static constexpr uint64_t MaxAddress = INT64_MAX;

static constexpr size_t BatchSize = 32;

static bool isRuntimePath(StringRef Path) {
  // These are the files of the runtime that have interceptors.
  return is_contained({"memprof_malloc_linux.cpp", "memprof_interceptors.cpp",
                       "memprof_new_delete.cpp"},
                      sys::path::filename(Path));
}

void RawMemProfSum::symbolize(symbolize::SymbolizableModule &Module,
                              uint64_t Address, Location &Result) {
  const DILineInfoSpecifier Specifier(
      DILineInfoSpecifier::FileLineInfoKind::RawValue,
      DILineInfoSpecifier::FunctionNameKind::LinkageName);
  DIInliningInfo Inlined = Module.symbolizeInlinedCode(
      {Address}, Specifier, /*UseSymbolTable=*/false);
  if (Inlined.getFrame(0).FunctionName == DILineInfo::BadString)
    return;
  Result.NumLost = nullptr;
  if (isRuntimePath(Inlined.getFrame(0).FileName))
    return;

  for (uint32_t I = 0, E = Inlined.getNumberOfFrames(); I != E; ++I) {
    const DILineInfo &Line = Inlined.getFrame(I);
    GlobalValue::GUID Function = getGUID(Line.FunctionName);
    if (KeepDetails)
      Names.try_emplace(
          Function,
          sampleprof::FunctionSamples::getCanonicalFnName(Line.FunctionName));
    Result.Frames.push_back(
        Data.addFrame(Frame(Function, Line.Line - Line.StartLine, Line.Column,
                            /*Inline=*/I + 1 != E)));
  }
}

RawMemProfSum::Location &RawMemProfSum::locate(const RawMemProfRun &Run,
                                               uint64_t Address,
                                               FindBinaryFn FindBinary) {
  const SegmentEntry *Segment = find_if(Run.Segments, [&](const auto &S) {
    return S.Start <= Address && Address < S.End;
  });
  bool IsMapped = Segment != Run.Segments.end();
  ArrayRef<uint8_t> Id = IsMapped ? getBuildId(*Segment) : ArrayRef<uint8_t>();
  symbolize::SymbolizableModule *Module = IsMapped ? FindBinary(Id) : nullptr;
  uint64_t InBinary = Module ? Address - Segment->Offset : MaxAddress;

  Binary &B = Binaries[toStringRef(Id)];
  Location *&Known = B.Locations[InBinary];
  if (!Known) {
    Known = &Locations.emplace_back();
    Known->NumLost = &B.NumLost;
    if (Module)
      symbolize(*Module, InBinary, *Known);
  }
  return *Known;
}

/// A call site is stored with all the frames of its address, in the record of
/// each of their functions. The very first frame allocates, and is not one.
void RawMemProfSum::recordCallSites(ArrayRef<Location *> Stack) {
  unsigned First = 1;
  for (Location *L : Stack) {
    unsigned End = std::min<unsigned>(L->NumUnrecorded, L->Frames.size());
    for (unsigned I = First; I < End; ++I)
      CallSites[Data.Frames[L->Frames[I]].Function].push_back(L);
    L->NumUnrecorded = std::min(L->NumUnrecorded, First);
    First = 0;
  }
}

void RawMemProfSum::addHistogram(size_t Index, const RawMemProfRun &Run,
                                 const RawMemProfRun::Context &C) {
  Histograms.resize(Contexts.size());
  std::vector<uint64_t> &Counts = Histograms[Index];
  Counts.resize(std::max<size_t>(Counts.size(), C.Info.AccessHistogramSize));
  for (size_t I = 0; I != C.Info.AccessHistogramSize; ++I)
    Counts[I] = SaturatingAdd(Counts[I], Run.getHistogramCount(C, I));
  Contexts[Index].Site.Info.setAccessHistogram(uintptr_t(Counts.data()));
}

/// Finding a context takes two cache misses, and adding to it some more. Taking
/// each step for many contexts at once lets the misses overlap.
void RawMemProfSum::addBatch(MutableArrayRef<Pending> Batch,
                             const RawMemProfRun &Run, uint64_t Weight) {
  for (Pending &P : Batch)
    P.Index = Data.CallStacks.try_emplace(P.Id, ArrayRef(P.Frames)).first -
              Data.CallStacks.begin();
  for (const Pending &P : Batch)
    if (P.Index < Contexts.size())
      for (size_t Offset = 0; Offset < sizeof(Context); Offset += 64)
        LLVM_PREFETCH(reinterpret_cast<char *>(&Contexts[P.Index]) + Offset, 1,
                      3);

  PortableMemInfoBlock Info(MemInfoBlock(), getFullSchema());
  for (const Pending &P : Batch) {
#define MIBEntryDef(NameTag, Name, Type) Info.set##Name(P.Raw->Info.Name);
#include "llvm/ProfileData/MIBEntryDef.inc"
#undef MIBEntryDef
    if (Weight != 1)
      Info.scale(Weight);
    if (P.Index < Contexts.size()) {
      Contexts[P.Index].Site.Info.merge(Info);
    } else {
      Contexts.push_back({{P.Id, Info}, P.Stack.front()});
      recordCallSites(P.Stack);
    }
    if (KeepDetails && !P.Raw->Histogram.empty())
      addHistogram(P.Index, Run, *P.Raw);
  }
}

void RawMemProfSum::add(const RawMemProfRun &Run, FindBinaryFn FindBinary,
                        uint64_t Weight) {
  ++NumRuns;
  DenseMap<uint64_t, Location *> ByAddress;
  std::vector<Pending> Batch(BatchSize);
  size_t NumPending = 0;
  for (const RawMemProfRun::Context &C : Run.Contexts) {
    Pending &P = Batch[NumPending];
    P.Raw = &C;
    P.Stack.clear();
    P.Frames.clear();
    for (auto [Depth, Stored] : enumerate(C.Addresses)) {
      uint64_t Address = std::min<uint64_t>(Stored, MaxAddress);
      Location *&L = ByAddress[Address];
      if (!L)
        L = &locate(Run, Address, FindBinary);
      if (!L->Frames.empty())
        P.Stack.push_back(L);
      // The first frame is the runtime's, though it may lack debug information.
      else if (L->NumLost && Depth)
        ++*L->NumLost;
      for (FrameId Id : L->Frames)
        P.Frames.push_back(Id);
    }
    NumFrames += C.Addresses.size();
    if (P.Frames.empty()) {
      ++NumLostContexts;
      continue;
    }
    P.Id = IndexedMemProfData::hashCallStack(P.Frames);
    if (++NumPending == BatchSize) {
      addBatch(Batch, Run, Weight);
      NumPending = 0;
    }
  }
  addBatch(MutableArrayRef(Batch).take_front(NumPending), Run, Weight);
}

Error RawMemProfSum::add(ArrayRef<RawMemProfRun> Runs, ProfiledBinaries &Known,
                         uint64_t Weight) {
  // This also opens every binary that is needed.
  if (Error E = Known.checkMatch(Runs))
    return E;
  for (const RawMemProfRun &Run : Runs)
    add(
        Run, [&](ArrayRef<uint8_t> Id) { return cantFail(Known.find(Id)); },
        Weight);
  return Error::success();
}

std::string RawMemProfSum::describeLosses(const ProfiledBinaries &Known) const {
  std::vector<std::pair<uint64_t, std::string>> Places;
  uint64_t NumLost = 0;
  for (const auto &[Id, B] : Binaries) {
    if (B.NumLost)
      Places.emplace_back(B.NumLost, Known.describe(arrayRefFromStringRef(Id)));
    NumLost += B.NumLost;
  }
  if (!NumLost && !NumLostContexts)
    return "";
  std::string Result =
      formatv("{0} of {1} frames cannot be attributed, which leaves out {2} "
              "allocation contexts",
              NumLost, NumFrames, NumLostContexts);
  sort(Places, std::greater<>());
  for (const auto &[Count, Place] : Places)
    Result += formatv("\n  {0} in {1}", Count, Place);
  return Result;
}

Expected<IndexedMemProfData> RawMemProfSum::takeData() {
  if (Contexts.empty())
    return make_error<InstrProfError>(
        instrprof_error::malformed,
        "no entries in callstack map after symbolization");
  // This is the order of the records' sites too, and it is cheaper to get here.
  if (NumRuns > 1)
    sort(Contexts, [](const Context &A, const Context &B) {
      return A.Site.CSId < B.Site.CSId;
    });

  // A context goes to each function that is inlined at its first address. The
  // records are most of the memory, so they get just the room that they need.
  auto GetFunction = [&](FrameId Id) { return Data.Frames[Id].Function; };
  MapVector<GlobalValue::GUID, size_t> Sizes;
  for (const Context &C : Contexts)
    for (FrameId Id : C.Leaf->Frames)
      ++Sizes[GetFunction(Id)];
  for (auto [Function, Size] : Sizes)
    Data.Records[Function].AllocSites.reserve(Size);
  for (; !Contexts.empty(); Contexts.pop_front())
    for (FrameId Id : Contexts.front().Leaf->Frames) {
      // A function can be inlined into itself.
      auto &Sites = Data.Records[GetFunction(Id)].AllocSites;
      if (Sites.empty() || Sites.back().CSId != Contexts.front().Site.CSId)
        Sites.push_back(Contexts.front().Site);
    }

  for (const auto &[Function, Sites] : CallSites) {
    IndexedMemProfRecord &Record = Data.Records[Function];
    for (const Location *L : Sites)
      Record.CallSites.emplace_back(Data.addCallStack(ArrayRef(L->Frames)));
    combineEqualContexts(Record);
  }
  if (NumRuns > 1)
    makeCanonical(Data);
  return std::move(Data);
}
