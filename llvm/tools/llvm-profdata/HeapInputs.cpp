//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "HeapInputs.h"
#include "llvm/ProfileData/MemProfMerge.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace memprof;

static Error write(IndexedMemProfData Data, InstrProfWriter &Writer) {
  if (errorToBool(Writer.mergeProfileKind(InstrProfKind::MemProf)))
    return createStringError(
        "Cannot merge MemProf profile with Clang generated profile.");
  Error Result = Error::success();
  Writer.addMemProfData(std::move(Data), [&](Error E) {
    Result = joinErrors(std::move(Result), std::move(E));
  });
  return Result;
}

bool HeapInputs::hasFormat(const MemoryBuffer &Buffer) {
  return RawMemProfReader::hasFormat(Buffer) ||
         YAMLMemProfReader::hasFormat(Buffer);
}

Error HeapInputs::openBinariesFor(const MemoryBuffer &Buffer) {
  if (!RawMemProfReader::hasFormat(Buffer))
    return Error::success();
  std::lock_guard<std::mutex> Guard(Lock);
  return Binaries->openPaths();
}

Error HeapInputs::addRaw(MemoryBufferRef File, uint64_t Weight) {
  // The sum is most of the work, so parsing in parallel would only add memory.
  std::lock_guard<std::mutex> Guard(Lock);
  Expected<std::vector<RawMemProfRun>> Runs =
      RawMemProfRun::parse(File.getBuffer());
  if (!Runs)
    return Runs.takeError();
  if (!Raw)
    Raw.emplace();
  if (Error E = Raw->add(*Runs, *Binaries, Weight))
    return E;
  LastRawName = File.getBufferIdentifier();
  return Error::success();
}

Error HeapInputs::addSymbolized(IndexedMemProfData Data,
                                const DataAccessProfData *Accesses,
                                IndexedVersion Version, uint64_t Weight,
                                InstrProfWriter &Writer) {
  std::unique_ptr<DataAccessProfData> Weighted;
  if (Accesses) {
    Version = Version4;
    if (Error E =
            addDataAccesses(nullptr, *Accesses, Weight).moveInto(Weighted))
      return E;
  }

  const PortableMemInfoBlock Required(MemInfoBlock(), getHotColdSchema());
  bool HasMoreFields = false;
  for (IndexedMemProfRecord &Record : make_second_range(Data.Records)) {
    for (IndexedAllocationInfo &Site : Record.AllocSites) {
      if (Weight != 1)
        Site.Info.scale(Weight);
      if (Site.Info.getSchema() != Required.getSchema())
        Site.Info.merge(Required);
      HasMoreFields |= Site.Info.getSchema() != Required.getSchema();
    }
    for (const IndexedCallSiteInfo &Site : Record.CallSites)
      if (!Site.CalleeGuids.empty())
        Version = Version4;
  }

  std::lock_guard<std::mutex> Guard(Lock);
  if (Error E = write(std::move(Data), Writer))
    return E;
  Writer.addDataAccessProfData(std::move(Weighted));
  NeededVersion = std::max(NeededVersion, Version);
  NeedsFullSchema |= HasMoreFields;
  return Error::success();
}

Error HeapInputs::add(std::unique_ptr<MemoryBuffer> Buffer, uint64_t Weight,
                      InstrProfWriter &Writer) {
  if (RawMemProfReader::hasFormat(*Buffer))
    return addRaw(*Buffer, Weight);

  std::unique_ptr<YAMLMemProfReader> Reader;
  if (Error E = YAMLMemProfReader::create(std::move(Buffer)).moveInto(Reader))
    return E;
  IndexedMemProfData Data = Reader->takeMemProfData();
  std::unique_ptr<DataAccessProfData> Accesses =
      Reader->takeDataAccessProfData();
  if (Data.Records.empty() && !Accesses)
    return createStringError("The profile is empty.");
  return addSymbolized(std::move(Data), Accesses.get(), Version3, Weight,
                       Writer);
}

Error HeapInputs::add(const IndexedMemProfReader &Reader, uint64_t Weight,
                      InstrProfWriter &Writer) {
  Expected<IndexedMemProfData> Data = Reader.getIndexedData();
  if (!Data)
    return Data.takeError();
  return addSymbolized(std::move(*Data), Reader.getDataAccessProfileData(),
                       Reader.getVersion(), Weight, Writer);
}

Error HeapInputs::finish(InstrProfWriter &Writer) {
  if (!Raw || !Raw->getNumRuns())
    return Error::success();
  if (std::string Losses = Raw->describeLosses(*Binaries); !Losses.empty())
    WithColor::warning() << Losses << "\n";
  // Let the records have the memory of the debug information.
  Binaries.reset();
  Expected<IndexedMemProfData> Data = Raw->takeData();
  Raw.reset();
  if (Error E = Data ? write(std::move(*Data), Writer) : Data.takeError())
    return createFileError(LastRawName, std::move(E));
  return Error::success();
}
