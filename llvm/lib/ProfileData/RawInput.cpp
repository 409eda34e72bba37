//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Every raw profile repeats its program's function names and data records, and
/// most of the cost of reading it is to inflate, hash and look up those names.
/// Yet two runs of a program differ only in counters, bitmaps, value data and
/// the address that the program was loaded at:
///
///   run 1:  f g h | 1 0 | 7 | 0 0 2        run 2:  f g h | 4 4 | 0 | 0 1 0
///
/// So the records of a program are checked, and bound to the writer's
/// functions, only when its layout is new. A run is then its sections, which
/// are added to the program's total as arrays (4 4 0 0 1 0), and the few value
/// sites that have values. All the runs of a file are read before any is added.
///
/// Time is linear in the size of the profile. All parsing is the base reader's.
///
//===----------------------------------------------------------------------===//

#include "RawInput.h"
#include "RawProgramSum.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SaveAndRestore.h"
#include <variant>

using namespace llvm;

namespace {

/// Maps the name hashes of a raw profile to functions. The linker puts names
/// and records in much the same order, so a lookup tries the next name first,
/// and no index is needed unless that fails.
class NameIndex {
public:
  explicit NameIndex(std::vector<MergeTarget::Lookup::Result> Names)
      : Names(std::move(Names)) {}

  /// Returns null if there is no such name.
  MergeTarget::Function *lookup(uint64_t Hash) {
    if (Next == Names.size() || Names[Next].NameHash != Hash) {
      if (Index.empty())
        for (auto [I, Name] : enumerate(Names))
          Index.try_emplace({Name.NameHash, 0}, I);
      auto It = Index.find({Hash, 0});
      if (It == Index.end())
        return nullptr;
      Next = It->second;
    }
    return Names[Next++].Found;
  }

private:
  std::vector<MergeTarget::Lookup::Result> Names;
  /// The zero keeps a hash from a file off DenseMap's reserved keys.
  DenseMap<std::pair<uint64_t, uint8_t>, size_t> Index;
  size_t Next = 0;
};

/// Turns the addresses in one run's value data into hashes of names.
class AddressMap {
public:
  explicit AddressMap(std::unique_ptr<InstrProfSymtab> Symtab)
      : Symtab(std::move(Symtab)) {}

  uint64_t resolve(uint32_t Kind, uint64_t Address) {
    if (Kind == IPVK_VTableTarget)
      return Symtab->getVTableHashFromAddress(Address);
    if (auto It = Callees.find({Address, 0}); It != Callees.end())
      return It->second;
    uint64_t Hash = Symtab->getFunctionHashFromAddress(Address);
    // Other addresses move in their own way, and would pile up run after run.
    if (Hash)
      Callees[{Address, 0}] = Hash;
    return Hash;
  }

  const StringSet<> &getVTableNames() const { return Symtab->getVTableNames(); }

private:
  std::unique_ptr<InstrProfSymtab> Symtab;
  /// The few functions that are called indirectly, which are found here much
  /// sooner than among all the others.
  DenseMap<std::pair<uint64_t, uint8_t>, uint64_t> Callees;
};

} // namespace

/// What is remembered about the raw profiles that share a layout.
struct llvm::RawProgram {
  RawProgramSum Sum;
  /// For the run that Layout is from.
  AddressMap Addresses;
  /// Not kept if no other run will come.
  std::variant<std::monostate, RawProfileLayout<uint32_t>,
               RawProfileLayout<uint64_t>>
      Layout;
  /// Under the names that the writer has. Emptied when the first run is added.
  ShapeTable Shapes;
};

RawProgramCache::RawProgramCache(MergeTarget &Target) : Target(Target) {}

RawProgramCache::~RawProgramCache() {
  while (!Programs.empty())
    flush(Programs.begin());
}

void RawProgramCache::flush(ProgramMap::iterator It) {
  RawProgram &Program = *It->second;
  // Let the records have the layout's memory.
  Program.Layout = std::monostate();
  Program.Sum.flush();
  NumRecords -= Program.Sum.getRecords().size();
  Programs.erase(It);
}

void RawProgramCache::trim(std::optional<ProgramMap::iterator> Done) {
  if (Done)
    flush(*Done);
  if (NumRecords > Target.Cfg.MinCacheRecords &&
      NumRecords > 2 * Target.getNumFunctions())
    while (!Programs.empty())
      flush(Programs.begin());
}

namespace {

/// A file of one or more raw profiles.
template <class IntPtrT>
// NOLINTNEXTLINE(misc-multiple-inheritance): the reader is the implementation.
class RawInput final : public InstrProfMerger::Input,
                       public RawInstrProfReader<IntPtrT> {
  using Reader = RawInstrProfReader<IntPtrT>;
  using Layout = RawProfileLayout<IntPtrT>;

public:
  RawInput(RawProgramCache &Cache, std::unique_ptr<MemoryBuffer> Buffer)
      : Reader(std::move(Buffer), Cache.Target.Cfg.Correlator,
               Cache.Target.Cfg.BIDFetcher,
               Cache.Target.Cfg.BIDFetcherCorrelatorKind, nullptr),
        Cache(Cache), Target(Cache.Target) {}

  ~RawInput() override {
    if (CanReuseCorrelator) {
      Cache.Fetched = std::move(this->BIDFetcherCorrelator);
      Cache.FetchedIds = std::move(this->BinaryIds);
    }
    this->DataBuffer.reset();
    Cache.trim(Done);
  }

  Error check(bool MayRecur) {
    Error E = this->readHeader();
    // The hint is about the file's first profile. Any others are likely to be
    // those of shared libraries, which other programs use too.
    for (; !E; MayRecur = true) {
      if (Error Mixed = Extras.addKind(this->getProfileKind(), !this->atEnd()))
        return Mixed;
      if (Error Damage = this->atEnd() ? Error::success() : readRun(MayRecur))
        return Damage;
      E = this->readNextHeader(this->getNextHeaderPos());
    }
    E = handleErrors(std::move(E), [](std::unique_ptr<InstrProfError> Info) {
      return Info->get() == instrprof_error::eof ? Error::success()
                                                 : Error(std::move(Info));
    });
    if (E)
      return E;
    Extras.BinaryIds = this->BinaryIds;
    return Target.admit(Extras);
  }

  void add(uint64_t Weight) override {
    for (auto &[Program, Run] : Runs) {
      Program->Sum.add(Run, Weight, getFileName());
      Target.addShapes(std::exchange(Program->Shapes, {}), {});
    }
    Extras.Traces = std::move(this->getTemporalProfTraces(Weight));
    Extras.TraceStreamSize = this->getTemporalProfTraceStreamSize();
    Target.addExtras(Extras);
  }

protected:
  bool reuseCorrelator() override {
    CanReuseCorrelator = false;
    if (!Cache.Fetched || Cache.FetchedIds != this->BinaryIds)
      return false;
    this->BIDFetcherCorrelator = std::move(Cache.Fetched);
    return true;
  }

  /// The base reader calls this at the end of each header. Names are left
  /// until it is known whether they are needed.
  Error createSymtab(InstrProfSymtab &) override {
    CanReuseCorrelator = this->BIDFetcherCorrelator != nullptr;
    return Error::success();
  }

private:
  StringRef getFileName() const {
    return this->DataBuffer->getBufferIdentifier();
  }

  static StringRef between(const char *Begin, const char *End) {
    return StringRef(Begin, End - Begin);
  }

  /// Reads the profile whose header was the last one.
  Error readRun(bool MayRecur) {
    RawRun Run;
    Run.Counters = between(this->CountersStart, this->CountersEnd);
    Run.Bitmap = between(this->BitmapStart, this->BitmapEnd);
    const RawProfileSections<IntPtrT> Sections = {
        this->ShouldSwapBytes,
        {this->Data, this->DataEnd},
        {this->VTableBegin, this->VTableEnd},
        between(this->NamesStart, this->NamesEnd),
        between(this->VNamesStart, this->VNamesEnd)};
    // Without a bitmap, BitmapDelta is unused and varies from run to run.
    const RawProfileShape Shape = {sizeof(IntPtrT) + Sections.Swapped,
                                   this->Version,
                                   Sections.Functions.size(),
                                   Sections.VTables.size(),
                                   Run.Counters.size(),
                                   this->CountersDelta,
                                   Run.Bitmap.size(),
                                   Run.Bitmap.empty() ? 0 : this->BitmapDelta};

    auto [Known, End] = Cache.Programs.equal_range(Shape);
    std::optional<typename Layout::Match> Match;
    for (; Known != End; ++Known)
      if ((Match = std::get<Layout>(Known->second->Layout).match(Sections)))
        break;

    std::unique_ptr<RawProgram> New;
    std::optional<AddressMap> Moved;
    if (!Match || !Match->Slide)
      if (Error E = mapAddresses().moveInto(Moved))
        return E;
    if (!Match)
      if (Error E = readProgram(Sections, *std::exchange(Moved, std::nullopt))
                        .moveInto(New))
        return E;
    RawProgram &Program = New ? *New : *Known->second;
    if (Error E =
            readValues(Sections, Program, Moved ? *Moved : Program.Addresses,
                       Match ? Match->Slide.value_or(0) : 0, Run))
      return E;
    this->Data = this->DataEnd;
    readExtras(Sections, Program);

    bool IsLast = !MayRecur && all_of(between(this->getNextHeaderPos(),
                                              this->DataBuffer->getBufferEnd()),
                                      [](char Byte) { return Byte == 0; });
    if (New) {
      if (!IsLast)
        New->Layout.template emplace<Layout>(Sections);
      Cache.NumRecords += Sections.Functions.size();
      Known = Cache.Programs.emplace(Shape, std::move(New));
    } else {
      ++Cache.NumFurtherRuns;
    }
    if (IsLast)
      Done = Known;
    Runs.emplace_back(&Program, std::move(Run));
    return Error::success();
  }

  Expected<AddressMap> mapAddresses() {
    auto Symtab = std::make_unique<InstrProfSymtab>();
    SaveAndRestore NoFunctionNames(this->NamesEnd, this->NamesStart);
    if (Error E = Reader::createSymtab(*Symtab))
      return std::move(E);
    return AddressMap(std::move(Symtab));
  }

  Expected<NameIndex> readNames(const RawProfileSections<IntPtrT> &Sections,
                                ShapeTable &Shapes) {
    MergeTarget::Lookup Names(Target, Sections.Functions.size());
    if (Error E = readAndDecodeStrings(Sections.Names, [&](StringRef Name) {
          if (raw_shapes::isPacked(Name))
            return readShapes(Name, Names.getResults(), Shapes);
          Names.add(Name);
          // Leave the diagnostic to InstrProfSymtab.
          return Name.empty() ? InstrProfSymtab().addFuncName(Name)
                              : Error::success();
        }))
      return std::move(E);
    return NameIndex(Names.take());
  }

  Error readShapes(StringRef Packed,
                   ArrayRef<MergeTarget::Lookup::Result> Names,
                   ShapeTable &Shapes) const {
    return raw_shapes::unpack(
        Packed, Names.size(), [&](size_t At, ShapeKey Key, StringRef Shape) {
          auto [Hash, Function] = Names[At];
          if (Target.Cfg.Remap && Function)
            Hash = IndexedInstrProf::ComputeHash(Function->getKey());
          Shapes.add(Key.rename(Hash), Shape);
        });
  }

  Expected<std::unique_ptr<RawProgram>>
  readProgram(const RawProfileSections<IntPtrT> &Sections,
              AddressMap Addresses) {
    ShapeTable Shapes;
    Expected<NameIndex> Names = readNames(Sections, Shapes);
    if (!Names)
      return Names.takeError();
    using Kind = RawProgramSum::CounterKind;
    RawProgramSum Sum(Target,
                      this->hasSingleByteCoverage() ? Kind::CoverageByte
                      : Sections.Swapped            ? Kind::Swapped
                                                    : Kind::Native,
                      Reader::MaxCounterValue, Sections.Functions.size());

    DenseSet<std::pair<const MergeTarget::Function *, uint64_t>> Statics;
    const unsigned Shift = Log2_32(this->getCounterTypeSize());
    for (this->CurValueDataSize = 0; !this->atEnd(); this->advanceData()) {
      StringRef Counts, Bitmap;
      if (Error E = this->findCounts(Counts))
        return std::move(E);
      if (Error E = this->findBitmap(Bitmap))
        return std::move(E);
      MergeTarget::Function *F = Names->lookup(this->swap(this->Data->NameRef));
      uint64_t Hash = this->swap(this->Data->FuncHash);
      uint16_t NumSites[IPVK_Last + 1];
      for (auto [To, From] : zip_equal(NumSites, this->Data->NumValueSites))
        To = this->swap(From);
      Sum.addRecord({F, Hash,
                     uint64_t(Counts.data() - this->CountersStart) >> Shift,
                     uint64_t(Bitmap.data() - this->BitmapStart),
                     uint32_t(Counts.size() >> Shift), uint32_t(Bitmap.size())},
                    NumSites);
      // Each site has a byte in the file. Do not allocate for more than that.
      if (Sum.getNumSites() > this->DataBuffer->getBufferSize())
        return make_error<InstrProfError>(instrprof_error::truncated);

      if (F && Target.Cfg.WarnOfNamesake &&
          F->getKey().contains(GlobalIdentifierDelimiter) &&
          !Statics.insert({F, Hash}).second)
        Target.Cfg.WarnOfNamesake(getFileName(), F->getKey());
    }
    return std::make_unique<RawProgram>(RawProgram{
        std::move(Sum), std::move(Addresses), {}, std::move(Shapes)});
  }

  /// In this run, all addresses were higher by \p Slide than in \p Addresses.
  Error readValues(const RawProfileSections<IntPtrT> &Sections,
                   const RawProgram &Program, AddressMap &Addresses,
                   uint64_t Slide, RawRun &Run) {
    ValueDataView View;
    ArrayRef<RawProgramSum::ValueRecord> All = Program.Sum.getValueRecords();
    for (auto [Index, Record] : enumerate(All)) {
      constexpr size_t Lookahead = 16;
      if (Index + Lookahead < All.size())
        LLVM_PREFETCH(
            Sections.Functions[All[Index + Lookahead].Record].NumValueSites, 0,
            3);
      if (Error E = this->findValues(Sections.Functions[Record.Record],
                                     this->ValueDataStart, View))
        return E;
      this->ValueDataStart += View.getSize();
      if (View.hasValues())
        Run.addValues(Index, Record.FirstSite, View,
                      [&](uint32_t Kind, uint64_t Value) {
                        return Kind == IPVK_MemOPSize
                                   ? Value
                                   : Addresses.resolve(Kind, Value - Slide);
                      });
    }
    return Error::success();
  }

  void readExtras(const RawProfileSections<IntPtrT> &Sections,
                  const RawProgram &Program) {
    if (Target.Cfg.KeepVTableNames)
      for (StringRef Name : Program.Addresses.getVTableNames().keys())
        Extras.VTableNames.push_back(Name.str());
    if (this->hasTemporalProfile())
      for (auto [Record, Stored] :
           zip_equal(Program.Sum.getRecords(), Sections.Functions))
        this->readTimestamp(this->CountersStart +
                                Record.FirstCounter *
                                    this->getCounterTypeSize(),
                            Stored.NameRef);
  }

  RawProgramCache &Cache;
  MergeTarget &Target;
  std::vector<std::pair<RawProgram *, RawRun>> Runs;
  InputExtras Extras;
  /// The program that is to be forgotten with this input.
  std::optional<RawProgramCache::ProgramMap::iterator> Done;
  bool CanReuseCorrelator = false;
};

} // namespace

template <class IntPtrT>
static Expected<std::unique_ptr<InstrProfMerger::Input>>
readAs(RawProgramCache &Cache, std::unique_ptr<MemoryBuffer> Buffer,
       bool MayRecur) {
  auto Input = std::make_unique<RawInput<IntPtrT>>(Cache, std::move(Buffer));
  if (Error E = Input->check(MayRecur))
    return std::move(E);
  return std::move(Input);
}

Expected<std::unique_ptr<InstrProfMerger::Input>>
llvm::readRawInput(RawProgramCache &Cache, std::unique_ptr<MemoryBuffer> Buffer,
                   bool MayRecur) {
  if (RawInstrProfReader64::hasFormat(*Buffer))
    return readAs<uint64_t>(Cache, std::move(Buffer), MayRecur);
  return readAs<uint32_t>(Cache, std::move(Buffer), MayRecur);
}
