//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ShowJSON.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/JSON.h"
#include <map>

using namespace llvm;

/// A hash is a string, as many readers of JSON would round such a number.
static std::string spellHash(uint64_t Hash) {
  return "0x" + utohexstr(Hash, /*LowerCase=*/true, /*Width=*/16);
}

static json::Value spellName(StringRef Name) {
  if (Name.empty())
    return nullptr;
  return json::isUTF8(Name) ? Name.str() : json::fixUTF8(Name);
}

template <class RangeT>
static void writeArray(json::OStream &J, StringRef Key, const RangeT &Range) {
  J.attributeArray(Key, [&] {
    for (auto Element : Range)
      J.value(Element);
  });
}

static void writeSite(json::OStream &J, ArrayRef<InstrProfValueData> Values,
                      uint32_t Kind, InstrProfReader &Reader) {
  for (const InstrProfValueData &V : Values)
    J.object([&] {
      if (Kind == IPVK_MemOPSize) {
        J.attribute("size", V.Value);
      } else {
        J.attribute("name",
                    spellName(Reader.getSymtab().getFuncOrVarName(V.Value)));
        J.attribute("name_hash", spellHash(V.Value));
      }
      J.attribute("count", V.Count);
    });
}

static void writeFunction(json::OStream &J, const NamedInstrProfRecord &Record,
                          InstrProfReader &Reader) {
  J.attribute("name", spellName(Record.Name));
  J.attribute("hash", spellHash(Record.Hash));
  if (auto Pseudo = Record.getCountPseudoKind())
    J.attribute("pseudo",
                Pseudo == InstrProfRecord::PseudoHot ? "hot" : "warm");
  else
    writeArray(J, "counts", Record.Counts);
  if (!Record.BitmapBytes.empty())
    writeArray(J, "bitmap", Record.BitmapBytes);

  static constexpr StringLiteral Keys[IPVK_Last + 1] = {
      "call_targets", "memop_sizes", "vtables"};
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
    if (uint32_t NumSites = Record.getNumValueSites(Kind))
      J.attributeArray(Keys[Kind], [&] {
        for (uint32_t Site = 0; Site != NumSites; ++Site)
          J.array([&] {
            writeSite(J, Record.getValueArrayForSite(Kind, Site), Kind, Reader);
          });
      });
}

static void writeKind(json::OStream &J, const InstrProfReader &Reader) {
  J.attribute("version", GET_VERSION(Reader.getVersion()));
  J.attribute("level", Reader.isIRLevelProfile() ? "ir" : "frontend");
  J.attribute("context_sensitive", Reader.hasCSIRLevelProfile());
  J.attribute("entry_first", Reader.instrEntryBBEnabled());
  J.attribute("instrument_loop_entries", Reader.instrLoopEntriesEnabled());
  J.attribute("single_byte_coverage", Reader.hasSingleByteCoverage());
  J.attribute("function_entry_only", Reader.functionEntryOnly());
}

static void writeSummary(json::OStream &J, ProfileSummary &Summary) {
  J.attribute("functions", Summary.getNumFunctions());
  J.attribute("counters", Summary.getNumCounts());
  J.attribute("total_count", Summary.getTotalCount());
  J.attribute("max_function_count", Summary.getMaxFunctionCount());
  J.attribute("max_internal_count", Summary.getMaxInternalCount());
  J.attributeArray("cutoffs", [&] {
    for (const ProfileSummaryEntry &Entry : Summary.getDetailedSummary())
      J.object([&] {
        J.attribute("per_million", Entry.Cutoff);
        J.attribute("min_count", Entry.MinCount);
        J.attribute("counters", Entry.NumCounts);
      });
  });
}

static void writeTraces(json::OStream &J, InstrProfReader &Reader,
                        const std::map<uint64_t, std::string> &Names) {
  J.attribute("seen", Reader.getTemporalProfTraceStreamSize());
  J.attributeArray("samples", [&] {
    for (const TemporalProfTraceTy &Trace : Reader.getTemporalProfTraces())
      J.object([&] {
        J.attribute("weight", Trace.Weight);
        writeArray(J, "functions",
                   map_range(Trace.FunctionNameRefs, [&](uint64_t Hash) {
                     auto It = Names.find(Hash);
                     return spellName(
                         It != Names.end()
                             ? It->second
                             : Reader.getSymtab().getFuncOrVarName(Hash));
                   }));
      });
  });
}

Error llvm::showInstrProfileAsJSON(InstrProfReader &Reader,
                                   const ShowJSONOptions &Options,
                                   raw_ostream &OS) {
  // A raw file's names change from one of its profiles to the next, so each
  // function is written out as it is read. With it goes its largest count.
  std::vector<std::pair<uint64_t, std::string>> Functions;
  std::map<uint64_t, std::string> Traced;
  InstrProfSummaryBuilder Summary(Options.Cutoffs.empty()
                                      ? ProfileSummaryBuilder::DefaultCutoffs
                                      : Options.Cutoffs);
  for (const NamedInstrProfRecord &Record : Reader) {
    if (Reader.hasTemporalProfile())
      Traced.try_emplace(IndexedInstrProf::ComputeHash(Record.Name),
                         Record.Name);
    if (Reader.isIRLevelProfile() &&
        Record.hasCSFlagInHash(Record.Hash) != Options.ContextSensitive)
      continue;
    Summary.addRecord(Record);
    uint64_t Max =
        Record.getCountPseudoKind() ? 0 : *max_element(Record.Counts);
    if ((Max < Options.MinCount) != Options.BelowMinCount ||
        !Record.Name.contains(Options.NameContains))
      continue;
    raw_string_ostream Text(Functions.emplace_back(Max, "").second);
    json::OStream J(Text);
    J.object([&] { writeFunction(J, Record, Reader); });
  }
  if (Error E = Reader.getError())
    return E;
  std::vector<object::BuildID> Ids;
  if (Error E = Reader.readBinaryIds(Ids))
    return E;
  if (Options.TopN) {
    stable_sort(Functions,
                [](const auto &L, const auto &R) { return L.first > R.first; });
    Functions.resize(std::min(Functions.size(), Options.TopN));
  }

  json::OStream J(OS, /*IndentSize=*/2);
  J.object([&] {
    writeKind(J, Reader);
    writeArray(J, "binary_ids", map_range(Ids, [](const object::BuildID &Id) {
                 return toHex(Id, /*LowerCase=*/true);
               }));
    J.attributeObject("summary",
                      [&] { writeSummary(J, *Summary.getSummary()); });
    J.attributeArray("functions", [&] {
      for (StringRef Function : make_second_range(Functions))
        J.rawValue(Function);
    });
    if (Reader.hasTemporalProfile())
      J.attributeObject("temporal_traces",
                        [&] { writeTraces(J, Reader, Traced); });
  });
  OS << "\n";
  return Error::success();
}
