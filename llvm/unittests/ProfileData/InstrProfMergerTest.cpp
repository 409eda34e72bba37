//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/InstrProfMerger.h"
#include "RawProfileBuilder.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ThreadPool.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include <mutex>
#include <random>

using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

namespace {

struct File {
  std::string Bytes;
  uint64_t Weight = 1;
  bool MayRecur = true;
};

/// Merges files as llvm-profdata does, and keeps all that a user would see.
struct Merge {
  InstrProfWriter Writer{/*Sparse=*/false, /*ReservoirSize=*/5,
                         /*MaxTraceLength=*/100};
  InstrProfMerger::Config Config;
  /// Why files were refused.
  std::vector<std::string> Errors;
  std::vector<std::string> Warnings;
  uint64_t NumFurtherRuns = 0;

  Merge() {
    Config.KeepVTableNames = true;
    Config.Warn = [this](Error E, StringRef Input, StringRef Function) {
      std::lock_guard<std::mutex> Guard(Lock);
      Warnings.push_back(
          (Input + ": " + Function + ": " + toString(std::move(E))).str());
    };
  }

  /// The workers take the files in turn, each on a thread.
  void withMerger(ArrayRef<File> Files, size_t NumWorkers = 1) {
    InstrProfMerger Merger(Writer, Config);
    DefaultThreadPool Pool(hardware_concurrency(NumWorkers));
    for (size_t First = 0; First != NumWorkers; ++First)
      Pool.async([&, First] {
        InstrProfMerger::Worker Worker(Merger);
        for (size_t Index = First; Index < Files.size(); Index += NumWorkers) {
          const File &F = Files[Index];
          if (auto Input = Worker.read(buffer(F, Index), F.MayRecur))
            (*Input)->add(F.Weight);
          else
            noteError(Index, Input.takeError());
        }
        std::lock_guard<std::mutex> Guard(Lock);
        NumFurtherRuns += Worker.getNumFurtherRuns();
      });
    Pool.wait();
    Merger.finish();
  }

  /// What the merger must be equal to, with the plain reader and writer.
  void recordByRecord(ArrayRef<File> Files) {
    for (auto [Index, F] : enumerate(Files))
      if (Error E = addEachRecord(F, Index))
        noteError(Index, std::move(E));
  }

  const InstrProfRecord &get(StringRef Name, uint64_t Hash = 0) {
    return Writer.getProfileData()[Name].try_emplace(Hash).first->second;
  }

  std::string output() {
    std::string Bytes;
    raw_string_ostream OS(Bytes);
    if (Error E = Writer.write(OS))
      Bytes += toString(std::move(E));
    return Bytes;
  }

private:
  static std::unique_ptr<MemoryBuffer> buffer(const File &F, size_t Index) {
    return MemoryBuffer::getMemBufferCopy(F.Bytes, Twine(Index));
  }

  void noteError(size_t Index, Error E) {
    std::lock_guard<std::mutex> Guard(Lock);
    Errors.push_back(std::to_string(Index) + ": " + toString(std::move(E)));
  }

  Error addEachRecord(const File &F, size_t Index) {
    bool IsImpossible = false;
    std::unique_ptr<InstrProfReader> Reader;
    if (Error E =
            InstrProfReader::create(
                buffer(F, Index), nullptr, nullptr, InstrProfCorrelator::NONE,
                [&](Error E) { IsImpossible = errorToBool(std::move(E)); })
                .moveInto(Reader))
      return E;
    std::vector<std::pair<std::string, NamedInstrProfRecord>> Records;
    StringSet<> VTableNames;
    for (NamedInstrProfRecord &Record : *Reader) {
      VTableNames.insert_range(Reader->getSymtab().getVTableNames().keys());
      if (!std::exchange(IsImpossible, false))
        Records.emplace_back(
            Config.Remap ? Config.Remap(Record.Name) : Record.Name, Record);
    }
    if (Error E = Reader->getError())
      return E;

    cantFail(Writer.mergeProfileKind(Reader->getProfileKind()));
    for (auto &[Name, Record] : Records) {
      Record.Name = Name;
      Writer.addRecord(std::move(Record), F.Weight, consumeError);
    }
    for (StringRef Name : VTableNames.keys())
      Writer.addVTableName(Name);
    auto &Traces = Reader->getTemporalProfTraces();
    for (TemporalProfTraceTy &Trace : Traces)
      Trace.Weight = SaturatingMultiply(Trace.Weight, F.Weight);
    Writer.addTemporalProfileTraces(Traces,
                                    Reader->getTemporalProfTraceStreamSize());
    std::vector<object::BuildID> Ids;
    cantFail(Reader->readBinaryIds(Ids));
    Writer.addBinaryIds(Ids);
    return Error::success();
  }

  std::mutex Lock;
};

} // namespace

/// A run of a program in which f has called g through a pointer \p Calls times.
static RawProfileBuilder smallRun(uint64_t LoadAddress, uint64_t Calls) {
  RawProfileBuilder Run;
  Run.Functions = {{"f", 0, {{1, Calls}}, LoadAddress},
                   {"g", 0, {{Calls}, {uint8_t(Calls)}}, LoadAddress + 16}};
  Run.Functions[0].Record.addValueData(IPVK_IndirectCallTarget, 0,
                                       {{LoadAddress + 16, Calls}}, nullptr);
  return Run;
}

namespace {

TEST(InstrProfMergerTest, SumsRunsAtDifferentAddresses) {
  Merge M;
  M.withMerger({{smallRun(0x1000, 1).build()},
                {smallRun(0x7000, 2).build()},
                {smallRun(0x500, 4).build(), /*Weight=*/10}});
  EXPECT_EQ(M.NumFurtherRuns, 2u);
  EXPECT_THAT(M.get("f").Counts, ElementsAre(12, 43));
  EXPECT_THAT(M.get("g").Counts, ElementsAre(43));
  EXPECT_THAT(M.get("g").BitmapBytes, ElementsAre(7));
  auto Targets = M.get("f").getValueArrayForSite(IPVK_IndirectCallTarget, 0);
  ASSERT_EQ(Targets.size(), 1u);
  EXPECT_EQ(Targets[0].Value, IndexedInstrProf::ComputeHash("g"));
  EXPECT_EQ(Targets[0].Count, 43u);
  EXPECT_THAT(M.Warnings, IsEmpty());
}

TEST(InstrProfMergerTest, DoesNotTrustTheBinaryId) {
  RawProfileBuilder Run = smallRun(0x1000, 1);
  Run.BinaryId = 42;
  RawProfileBuilder Rebuilt = Run, Renamed = Run;
  Rebuilt.Functions[1].Hash = 9;
  Renamed.Functions[1].Name = "h";
  Merge M;
  M.withMerger({{Run.build()}, {Rebuilt.build()}, {Renamed.build()}});
  EXPECT_EQ(M.NumFurtherRuns, 0u);
  EXPECT_THAT(M.get("g").Counts, ElementsAre(1));
  EXPECT_THAT(M.get("g", 9).Counts, ElementsAre(1));
  EXPECT_THAT(M.get("h").Counts, ElementsAre(1));
}

TEST(InstrProfMergerTest, NamesTheFileThatOverflows) {
  RawProfileBuilder Run;
  Run.Functions = {{"hot", 0, {{uint64_t(1) << 55}}}, {"cold", 0, {{1}}}};
  File F = {Run.build(), /*Weight=*/200};
  Merge M;
  M.withMerger({F, F, F});
  EXPECT_THAT(M.get("hot").Counts, ElementsAre(getInstrMaxCountValue()));
  EXPECT_THAT(M.get("cold").Counts, ElementsAre(600));
  EXPECT_THAT(M.Warnings, ElementsAre("2: hot: counter overflow"));
}

TEST(InstrProfMergerTest, AnImpossibleCounterCostsItsFunctionInItsRun) {
  RawProfileBuilder Spoiled = smallRun(0x1000, 5);
  Spoiled.Functions[0].Record.Counts[1] = -5;
  File Good = {smallRun(0x1000, 1).build()};
  Merge M;
  M.withMerger({{Spoiled.build()}, Good, Good});
  EXPECT_THAT(M.get("f").Counts, ElementsAre(2, 2));
  EXPECT_EQ(
      M.get("f").getValueArrayForSite(IPVK_IndirectCallTarget, 0)[0].Count, 2u);
  EXPECT_THAT(M.get("g").Counts, ElementsAre(7));
  EXPECT_THAT(M.Warnings, ElementsAre(StartsWith("0: f: excessively large")));
  EXPECT_THAT(M.Errors, IsEmpty());

  // A count of zero would say that it is cold.
  Merge Alone;
  Alone.withMerger({{Spoiled.build()}});
  EXPECT_FALSE(Alone.Writer.getProfileData().contains("f"));
}

TEST(InstrProfMergerTest, AddsNothingOfAFileWhoseEndIsDamaged) {
  RawProfileBuilder Other;
  Other.Functions = {{"other", 0, {{1}}}};
  std::string Good = smallRun(0x1000, 1).build();
  Merge M;
  M.withMerger(
      {{Good}, {Good + Other.build() + Good.substr(0, Good.size() - 8)}});
  EXPECT_THAT(M.Errors, ElementsAre(StartsWith("1: ")));
  EXPECT_THAT(M.get("g").Counts, ElementsAre(1));
  EXPECT_FALSE(M.Writer.getProfileData().contains("other"));
}

TEST(InstrProfMergerTest, RefusesRecordsThatAllClaimTheSameCounters) {
  RawProfileBuilder Run;
  Run.Functions.assign(4000, {"f", 0, {{1}}});
  File Damaged = {Run.build()};
  using Record = RawInstrProf::ProfileData<uint64_t>;
  for (size_t I = 0; I != Run.Functions.size(); ++I) {
    char *Stored =
        &Damaged.Bytes[sizeof(RawInstrProf::Header) + I * sizeof(Record)];
    support::ulittle64_t::ref(Stored + offsetof(Record, CounterPtr)) =
        support::endian::read64le(Stored + offsetof(Record, CounterPtr)) -
        8 * I;
    support::endian::write32le(Stored + offsetof(Record, NumCounters), 4000);
  }
  Merge M;
  M.withMerger({Damaged});
  EXPECT_THAT(M.Errors, ElementsAre(HasSubstr("have the same counters")));
}

TEST(InstrProfMergerTest, ReportsOverflowForTheFileThatCausesIt) {
  File Small = {smallRun(0x1000, 2).build()};
  File Huge = {Small.Bytes, /*Weight=*/UINT64_MAX / 2};
  Merge M;
  M.withMerger({Small, Small, Huge});
  EXPECT_THAT(M.Warnings,
              testing::AllOf(testing::Each(StartsWith("2: ")),
                             testing::Contains("2: g: counter overflow")));
}

TEST(InstrProfMergerTest, RefusesANegativeSectionSize) {
  RawProfileBuilder Run;
  Run.Functions = {{"f", 0, {{5}}}};
  File Damaged = {Run.build()};
  auto Set = [&](size_t Offset, uint64_t Value) {
    support::endian::write64le(&Damaged.Bytes[Offset], Value);
  };
  Set(offsetof(RawInstrProf::Header, NumBitmapBytes), -8);
  Set(offsetof(RawInstrProf::Header, PaddingBytesAfterBitmapBytes), 8);
  Merge M;
  M.withMerger({Damaged});
  EXPECT_THAT(M.Errors, ElementsAre(HasSubstr("header is corrupt")));
}

TEST(InstrProfMergerTest, MakesUpNoValuesFromZeroedValueData) {
  RawProfileBuilder Run = smallRun(0x1000, 1);
  File Good = {Run.build()}, Zeroed = Good;
  size_t Size = ValueProfData::getSize(Run.Functions[0].Record);
  std::fill(Zeroed.Bytes.end() - Size, Zeroed.Bytes.end(), 0);
  Merge M;
  M.withMerger({Good, Good, Zeroed});
  EXPECT_EQ(M.get("f").getNumValueData(IPVK_IndirectCallTarget), 1u);
  EXPECT_THAT(M.Errors, ElementsAre(StartsWith("2: malformed")));
}

/// Makes programs that share functions, and runs of them.
class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {}

  // Not std::uniform_int_distribution, which differs between libraries.
  uint64_t below(uint64_t Limit) { return Random() % Limit; }
  bool oneIn(uint64_t N) { return below(N) == 0; }

  std::vector<File> files() {
    Extreme = oneIn(3);
    RawProfileBuilder Target;
    Target.Is64Bit = !oneIn(4);
    Target.Endian = oneIn(4) ? endianness::big : endianness::little;
    for (uint64_t Flag : {VARIANT_MASK_CSIR_PROF, VARIANT_MASK_BYTE_COVERAGE,
                          VARIANT_MASK_TEMPORAL_PROF})
      if (oneIn(4))
        Target.Variant |= Flag;
    std::vector<RawProfileBuilder> Programs(1 + below(3), Target);
    for (RawProfileBuilder &Program : Programs)
      populate(Program);

    std::vector<File> Files(2 + below(20));
    for (File &F : Files) {
      do
        F.Bytes += run(Programs[below(Programs.size())]).build();
      while (oneIn(5));
      F.Bytes.append(8 * below(2), '\0');
      if (oneIn(4))
        F.Weight = Extreme && oneIn(2) ? 1ULL << below(64) : 1 + below(9);
      F.MayRecur = !oneIn(10);
      if (oneIn(12))
        F.Bytes.resize(F.Bytes.size() - below(oneIn(2) ? 64 : F.Bytes.size()));
      else if (oneIn(30))
        F.Bytes.append(8 + below(200), 'x');
    }
    return Files;
  }

private:
  void populate(RawProfileBuilder &Program) {
    Program.BinaryId = below(3);
    for (uint64_t I = 0, E = below(3); I != E; ++I)
      Program.VTables.push_back(
          {"vt" + std::to_string(I), 0x9000 + 64 * I, 48});
    for (uint64_t I = 0, E = 1 + below(30); I != E; ++I) {
      // A function mostly has the same form wherever it appears.
      uint64_t Id = below(40), Hash = below(oneIn(4) ? 5 : 1);
      uint64_t Form = (Id + Hash + oneIn(30)) * 0x9E3779B97F4A7C15 >> 32;
      if (Program.Variant & VARIANT_MASK_CSIR_PROF)
        NamedInstrProfRecord::setCSFlagInHash(Hash);
      RawProfileBuilder::Function F;
      F.Name = "f" + std::to_string(Id);
      F.Hash = Hash;
      // Some have no address, and some were folded into another function.
      F.Address = oneIn(8) ? 0 : 0x1000 + 16 * (oneIn(8) ? below(I + 1) : I);
      F.Record.Counts.resize(timestampSize(Program) + 1 + Form % 7);
      F.Record.BitmapBytes.resize(Form % 5 ? oneIn(60) : 3);
      for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
        for (uint32_t Site = 0; Site + 3 < (Form >> 4 * Kind) % 6; ++Site)
          F.Record.addValueData(Kind, Site, {}, nullptr);
      Program.Functions.push_back(std::move(F));
    }
  }

  static size_t timestampSize(const RawProfileBuilder &Program) {
    if (!(Program.Variant & VARIANT_MASK_TEMPORAL_PROF))
      return 0;
    return Program.Variant & VARIANT_MASK_BYTE_COVERAGE ? 8 : 1;
  }

  uint64_t count() {
    if (Extreme && oneIn(150))
      return oneIn(2) ? getInstrMaxCountValue() : 1ULL << (50 + below(14));
    return below(oneIn(2) ? 3 : 1000);
  }

  RawProfileBuilder run(RawProfileBuilder Program) {
    const bool Bytes = Program.Variant & VARIANT_MASK_BYTE_COVERAGE;
    const uint64_t Slide = 0x1000 * below(4);
    for (RawProfileBuilder::VTable &V : Program.VTables)
      V.Address += Slide;
    for (RawProfileBuilder::Function &F : Program.Functions) {
      if (F.Address)
        F.Address += oneIn(100) ? 16 * below(4) : Slide;
      if (oneIn(300))
        ++F.Hash;
      InstrProfRecord Idle = std::move(F.Record);
      F.Record = InstrProfRecord(Idle.Counts, Idle.BitmapBytes);
      const bool Ran = oneIn(2);
      for (uint64_t &Count : F.Record.Counts)
        Count = Bytes ? (Ran && oneIn(2) ? 0 : 0xFF) : Ran ? count() : 0;
      if (Extreme && !Bytes && oneIn(300))
        F.Record.Counts[timestampSize(Program)] =
            InstrProfRecord::HotFunctionVal;
      for (uint8_t &Byte : F.Record.BitmapBytes)
        Byte = Ran << below(8);
      for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
        for (uint32_t Site = 0; Site != Idle.getNumValueSites(Kind); ++Site)
          F.Record.addValueData(Kind, Site, values(Kind, Slide, Ran), nullptr);
    }
    return Program;
  }

  /// Includes addresses of nothing known, and enough sizes to fill a site.
  std::vector<InstrProfValueData> values(uint32_t Kind, uint64_t Slide,
                                         bool Ran) {
    std::vector<InstrProfValueData> Values(Ran ? below(oneIn(8) ? 200 : 4) : 0);
    uint64_t Value = Kind == IPVK_MemOPSize      ? below(500)
                     : Kind == IPVK_VTableTarget ? 0x9000 + Slide
                                                 : 0x1000 + Slide;
    for (InstrProfValueData &V : Values) {
      V = {Value, 1 + count()};
      Value += 16 * (1 + below(3));
    }
    llvm::shuffle(Values.begin(), Values.end(), Random);
    return Values;
  }

  std::mt19937_64 Random;
  /// Whether counts and weights may be large enough to overflow.
  bool Extreme = false;
};

} // namespace

/// Replaces a sound raw file by its merge, in which a function may be marked.
static void makeIndexed(File &F, Generator &G) {
  Merge Alone;
  Alone.recordByRecord({File{F.Bytes}});
  if (G.oneIn(6))
    Alone.Writer.addRecord(
        {"marked", 1, {uint64_t(InstrProfRecord::HotFunctionVal)}},
        consumeError);
  if (Alone.Errors.empty())
    F.Bytes = Alone.output();
}

namespace {

TEST(InstrProfMergerTest, AgreesWithAddingEachRecord) {
  uint64_t NumFiles = 0, NumFurtherRuns = 0;
  for (unsigned Seed = 0; Seed != 1000; ++Seed) {
    SCOPED_TRACE(Seed);
    Generator G(Seed);
    std::vector<File> Files = G.files();
    if (G.oneIn(4))
      for (File &F : Files)
        makeIndexed(F, G);
    Merge Want, Got;
    if (G.oneIn(4))
      Want.Config.Remap = Got.Config.Remap = [](StringRef Name) {
        return Name.size() > 2 ? Name.drop_back() : StringRef("f1");
      };
    if (G.oneIn(4))
      Got.Config.MinCacheRecords = 0;
    const bool Sparse = G.oneIn(4);
    Want.Writer.setOutputSparse(Sparse);
    Got.Writer.setOutputSparse(Sparse);

    Want.recordByRecord(Files);
    llvm::sort(Want.Errors);
    Got.withMerger(Files, G.oneIn(3) ? 3 : 1);
    llvm::sort(Got.Errors);
    ASSERT_EQ(Got.Errors, Want.Errors);
    ASSERT_TRUE(Got.output() == Want.output());
    NumFiles += Files.size();
    NumFurtherRuns += Got.NumFurtherRuns;
  }
  EXPECT_GT(NumFurtherRuns, NumFiles / 3);
}

} // namespace
