//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A large profile is gigabytes of YAML, nearly all of it the same few thousand
/// frames. So the records bypass yaml::Output, and each frame is formatted
/// once. The keys are those of MemProfYAML.h.
///
//===----------------------------------------------------------------------===//

#include "ShowHeap.h"
#include "llvm/ProfileData/IndexedMemProfData.h"
#include "llvm/ProfileData/MemProfSummaryBuilder.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace memprof;

/// Pads the key as yaml::Output does.
static raw_ostream &writeKey(raw_ostream &OS, StringRef Indent, StringRef Key) {
  OS << Indent << Key << ':';
  return OS.indent(Key.size() < 16 ? 16 - Key.size() : 1);
}

static void writeInfo(const PortableMemInfoBlock &Info, raw_ostream &OS) {
  OS << "        MemInfoBlock:\n";
#define MIBEntryDef(NameTag, Name, Type)                                       \
  if (Info.getSchema()[to_underlying(Meta::Name)])                             \
    writeKey(OS, "          ", #Name) << Info.get##Name() << '\n';
#include "llvm/ProfileData/MIBEntryDef.inc"
#undef MIBEntryDef
}

static void writeRecords(const IndexedMemProfData &Data, raw_ostream &OS) {
  DenseMap<FrameId, std::string> Lines;
  for (const auto &[Id, F] : Data.Frames)
    Lines[Id] = formatv("          - {{ Function: {0:x}, LineOffset: {1}, "
                        "Column: {2}, IsInlineFrame: {3} }\n",
                        F.Function, F.LineOffset, F.Column, F.IsInlineFrame);
  auto WriteStack = [&](StringRef Key, CallStackId Stack) {
    OS << "      - " << Key << ":\n";
    for (FrameId Id : Data.CallStacks.find(Stack)->second)
      OS << Lines[Id];
  };

  OS << "---\nHeapProfileRecords:\n";
  for (const auto &[Function, Record] : Data.Records) {
    writeKey(OS, "  - ", "GUID") << formatv("{0:x}\n", Function);
    if (!Record.AllocSites.empty())
      OS << "    AllocSites:\n";
    for (const IndexedAllocationInfo &Site : Record.AllocSites) {
      WriteStack("Callstack", Site.CSId);
      writeInfo(Site.Info, OS);
    }
    if (!Record.CallSites.empty())
      OS << "    CallSites:\n";
    for (const IndexedCallSiteInfo &Site : Record.CallSites) {
      WriteStack("Frames", Site.CSId);
      if (!Site.CalleeGuids.empty())
        writeKey(OS, "        ", "CalleeGuids")
            << formatv("[ {0:@[x]} ]\n", iterator_range(Site.CalleeGuids));
    }
  }
}

Error llvm::showHeapProfile(const IndexedMemProfReader &Reader,
                            raw_ostream &OS) {
  Expected<IndexedMemProfData> Data = Reader.getIndexedData();
  if (!Data)
    return Data.takeError();

  // The summary is written as comments. Before version 4 it is not stored.
  if (const MemProfSummary *Summary = Reader.getSummary()) {
    Summary->printSummaryYaml(OS);
  } else {
    MemProfSummaryBuilder Builder;
    for (const auto &[Function, Record] : Data->Records)
      Builder.addRecord(Record);
    Builder.getSummary()->printSummaryYaml(OS);
  }

  AllMemProfData Rest = {{}, Reader.getYamlDataAccesses()};
  std::string Document;
  raw_string_ostream DocumentOS(Document);
  yaml::Output Out(DocumentOS, nullptr, /*WrapColumn=*/80);
  Out << Rest;
  if (Data->Records.empty()) {
    OS << Document;
    return Error::success();
  }
  writeRecords(*Data, OS);
  // The records have started the document.
  OS << (Rest.YamlifiedDataAccessProfiles.isEmpty()
             ? "...\n"
             : StringRef(Document).split('\n').second);
  return Error::success();
}
