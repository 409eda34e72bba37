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
/// most of the cost of reading it is to inflate, hash, sort and look up those
/// names. Yet two runs of a program differ only in counters, bitmaps, value
/// data and the address that the program was loaded at:
///
///   run 1:  f g h | 1 0 | 7 | 0 0 2        run 2:  f g h | 4 4 | 0 | 0 1 0
///
/// So a raw profile is added in one of three ways:
///
/// 1. Its layout is new. The records are read and added as usual. We keep a
///    copy of the layout, and where in the writer each record went.
/// 2. Its layout is known. The counter section is added to a running total as
///    one array (4 4 0 0 1 0), which goes to the writer when we flush. Records
///    that have value data are still merged one by one, since the result
///    depends on the order. So are those that the writer warned about.
/// 3. Its layout is known, but it has a huge counter or damaged value data. The
///    records are read and added as in 1, for the same result and the same
///    diagnostics, and only the work on names is saved.
///
/// Each takes time linear in the size of the profile. The first adds a sort of
/// the names.
///
/// One diagnostic can differ from those of addRecord. If a count overflows when
/// a running total meets what the function has got since the total began, that
/// is reported once, for the last file in the total.
///
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/InstrProfMerger.h"
#include "RawProfileLayout.h"
#include "RawProfileNames.h"
#include "RawProfileSum.h"
#include "RawValueData.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SaveAndRestore.h"
#include <map>
#include <variant>

using namespace llvm;

using WriterFunction = RawProfileNames::Function;

namespace {

/// Where one record of a layout goes in the writer.
struct Binding {
  WriterFunction *Function;
  uint64_t Hash;
  /// The record's part of the running total. Empty if it is not summed.
  RawProfileSum::Slice Slice;

  bool isSummed() const { return Slice.NumCounters != 0; }
  InstrProfRecord &getRecord() const {
    return Function->second.find(Hash)->second;
  }
};

/// A record that takes more than the running total in each profile.
struct SpecialRecord {
  size_t Index;
  /// The size of its part of IdleValueData, which may be zero.
  uint32_t IdleSize;
  bool HasValueSites;
};

/// What is remembered about the raw profiles that share a layout.
struct KnownProgram {
  std::variant<std::monostate, RawProfileLayout<uint32_t>,
               RawProfileLayout<uint64_t>>
      Layout;
  /// The vtable names, and the addresses of the run that Layout is from.
  std::optional<RawAddressMap> Addresses;
  std::vector<Binding> Bindings;
  std::vector<SpecialRecord> Specials;
  /// How each special record's value data reads when it has no values, and so
  /// can be skipped, if that is known.
  std::string IdleValueData;
  RawProfileSum Sum;
  std::string LastInput;
};

/// A SpecialRecord that has something to add in the current profile.
struct PendingRecord {
  size_t Index;
  ValueProfData *Values;
};

} // namespace

static constexpr size_t PrefetchBatch = 32;

/// A record's values are five dependent loads away, each likely a cache miss.
/// Taking each step for many records at once lets the misses overlap.
static void prefetch(const KnownProgram &Program,
                     ArrayRef<PendingRecord> Batch) {
  for (const PendingRecord &P : Batch)
    LLVM_PREFETCH(&Program.Bindings[P.Index], 0, 3);
  for (const PendingRecord &P : Batch)
    for (size_t Offset = 0; Offset < sizeof(*Binding::Function); Offset += 64)
      LLVM_PREFETCH(
          reinterpret_cast<char *>(Program.Bindings[P.Index].Function) + Offset,
          0, 3);
  for (const PendingRecord &P : Batch) {
    const InstrProfRecord &Record = Program.Bindings[P.Index].getRecord();
    for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
      for (uint32_t Site : seq(Record.getNumValueSites(Kind)))
        LLVM_PREFETCH(Record.getValueArrayForSite(Kind, Site).data(), 1, 3);
  }
}

struct InstrProfMerger::State {
  State(InstrProfWriter &Writer, Config Cfg)
      : Writer(Writer), Cfg(std::move(Cfg)) {}

  /// Returns false after a warning.
  bool addRecord(WriterFunction &Function, uint64_t Hash,
                 InstrProfRecord &&Record, uint64_t Weight, StringRef Input) {
    bool Clean = true;
    InstrProfWriter::addRecord(
        Function.second, Hash, std::move(Record), Weight, [&](Error E) {
          if (std::exchange(Clean, false))
            Cfg.Warn(std::move(E), Input, Function.getKey());
          else
            consumeError(std::move(E));
        });
    return Clean;
  }

  StringRef remap(StringRef Name) const {
    return Cfg.Remap ? Cfg.Remap(Name) : Name;
  }

  WriterFunction &getFunction(StringRef Name) {
    return *Writer.getProfileData().try_emplace(remap(Name)).first;
  }

  using ProgramMap = std::multimap<RawProfileShape, KnownProgram>;

  ProgramMap::iterator remember(const RawProfileShape &Shape,
                                KnownProgram Program) {
    size_t Limit = std::max<size_t>(Cfg.MinCacheRecords,
                                    2 * Writer.getProfileData().size());
    if (NumCachedRecords + Program.Bindings.size() > Limit)
      flush();
    NumCachedRecords += Program.Bindings.size();
    return Programs.emplace(Shape, std::move(Program));
  }

  /// Moves a running total into the writer.
  void spill(KnownProgram &Program) {
    if (!Program.Sum.empty())
      for (const Binding &B : Program.Bindings)
        if (!Program.Sum.isZero(B.Slice) &&
            !Program.Sum.addTo(B.getRecord(), B.Slice))
          Cfg.Warn(
              make_error<InstrProfError>(instrprof_error::counter_overflow),
              Program.LastInput, B.Function->getKey());
    Program.Sum.clear();
  }

  void flush(ProgramMap::iterator It) {
    spill(It->second);
    NumCachedRecords -= It->second.Bindings.size();
    Programs.erase(It);
  }

  void flush() {
    while (!Programs.empty())
      flush(Programs.begin());
  }

  InstrProfWriter &Writer;
  Config Cfg;
  ProgramMap Programs;
  size_t NumCachedRecords = 0;
  uint64_t NumSummedProfiles = 0;
  /// Holds the value data of the current profile.
  BumpPtrAllocator Scratch;

  /// The correlator that was last found by binary ID, and that ID.
  std::unique_ptr<InstrProfCorrelator> Fetched;
  std::vector<object::BuildID> FetchedIds;
};

/// An indexed or text profile.
class InstrProfMerger::PlainInput final : public Input {
public:
  PlainInput(State &S, std::unique_ptr<InstrProfReader> Reader, StringRef Name)
      : S(S), Reader(std::move(Reader)), Name(Name) {}

  InstrProfReader &getReader() override { return *Reader; }

  void addRecords(uint64_t Weight, bool) override {
    for (NamedInstrProfRecord &Record : *Reader)
      S.addRecord(S.getFunction(Record.Name), Record.Hash, std::move(Record),
                  Weight, Name);
  }

private:
  State &S;
  std::unique_ptr<InstrProfReader> Reader;
  std::string Name;
};

/// A file of one or more raw profiles. All parsing is the base reader's.
template <class IntPtrT>
class InstrProfMerger::RawInput final : public Input,
                                        public RawInstrProfReader<IntPtrT> {
  using Reader = RawInstrProfReader<IntPtrT>;
  using Layout = RawProfileLayout<IntPtrT>;

public:
  template <class... ArgTs>
  static Expected<std::unique_ptr<Input>> open(State &S, ArgTs &&...Args) {
    auto Result = std::make_unique<RawInput>(S, std::forward<ArgTs>(Args)...);
    if (Error E = Result->readHeader())
      return std::move(E);
    return std::move(Result);
  }

  template <class... ArgTs>
  RawInput(State &S, ArgTs &&...Args)
      : Reader(std::forward<ArgTs>(Args)...), S(S) {}

  ~RawInput() override {
    if (Done)
      S.flush(*Known);
    if (CanReuseCorrelator) {
      S.Fetched = std::move(this->BIDFetcherCorrelator);
      S.FetchedIds = std::move(this->BinaryIds);
    }
  }

  InstrProfReader &getReader() override { return *this; }

  void addRecords(uint64_t Weight, bool MayRecur) override {
    // The hint is about the file's first profile. Any others are likely to be
    // those of shared libraries, which other programs use too.
    for (;; MayRecur = true) {
      if (!this->atEnd() && !(Known   ? addKnown(Weight, MayRecur)
                              : Names ? addNew(Weight, MayRecur)
                                      : addDamaged(Weight)))
        return;
      if (!check(this->readNextHeader(this->getNextHeaderPos())))
        return;
    }
  }

  InstrProfSymtab &getSymtab() override {
    return Known ? (*Known)->second.Addresses->getSymtab()
                 : Reader::getSymtab();
  }

protected:
  bool reuseCorrelator() override {
    CanReuseCorrelator = false;
    if (!S.Fetched || S.FetchedIds != this->BinaryIds)
      return false;
    this->BIDFetcherCorrelator = std::move(S.Fetched);
    return true;
  }

  /// The base reader calls this at the end of each header.
  Error createSymtab(InstrProfSymtab &Symtab) override {
    CanReuseCorrelator = this->BIDFetcherCorrelator != nullptr;
    FirstData = this->Data;
    Names.reset();
    if (!hasSoundSections()) {
      Known.reset();
      return Reader::createSymtab(Symtab);
    }
    RawProfileSections<IntPtrT> Sections = getSections();
    // Without a bitmap, BitmapDelta is unused and varies from run to run.
    Shape = {sizeof(IntPtrT) + Sections.Swapped,
             this->Version,
             Sections.Functions.size(),
             Sections.VTables.size(),
             getCounters().size(),
             this->CountersDelta,
             getBitmap().size(),
             getBitmap().empty() ? 0 : this->BitmapDelta};

    for (auto [It, End] = S.Programs.equal_range(Shape); It != End; ++It) {
      if (auto Match = std::get<Layout>(It->second.Layout).match(Sections)) {
        Known = It;
        Slide = Match->Slide;
        return this->success();
      }
    }

    Names.emplace(S.Writer.getProfileData(), Sections.Functions.size());
    if (Error E = Names->read(Sections.Names,
                              [&](StringRef Name) { return S.remap(Name); }))
      return this->error(std::move(E));
    if (Error E = mapAddresses(Symtab))
      return E;
    Known.reset();
    return Error::success();
  }

private:
  /// Leaves any error in the reader, as iterating over it does.
  bool check(Error E) {
    if (!E)
      return true;
    consumeError(this->error(std::move(E)));
    return false;
  }

  StringRef getFileName() const {
    return this->DataBuffer->getBufferIdentifier();
  }

  bool isLastProfile() const {
    const char *Next = this->getNextHeaderPos();
    return all_of(make_range(Next, this->DataBuffer->getBufferEnd()),
                  [](char Byte) { return Byte == 0; });
  }

  /// The base reader checks only the total of the sizes in a header.
  bool hasSoundSections() const {
    auto IsSound = [&](const void *Begin, const void *End) {
      return Begin == End ||
             (this->DataBuffer->getBufferStart() <= Begin && Begin < End &&
              End <= this->DataBuffer->getBufferEnd());
    };
    bool Correlated = this->Correlator || this->BIDFetcherCorrelator;
    return IsSound(this->CountersStart, this->CountersEnd) &&
           IsSound(this->BitmapStart, this->BitmapEnd) &&
           IsSound(this->VTableBegin, this->VTableEnd) &&
           IsSound(this->VNamesStart, this->VNamesEnd) &&
           (Correlated || (IsSound(this->Data, this->DataEnd) &&
                           IsSound(this->NamesStart, this->NamesEnd)));
  }

  RawProfileSections<IntPtrT> getSections() const {
    return {this->ShouldSwapBytes,
            {FirstData, this->DataEnd},
            {this->VTableBegin, this->VTableEnd},
            StringRef(this->NamesStart, this->NamesEnd - this->NamesStart),
            StringRef(this->VNamesStart, this->VNamesEnd - this->VNamesStart)};
  }

  StringRef getCounters() const {
    return StringRef(this->CountersStart,
                     this->CountersEnd - this->CountersStart);
  }

  StringRef getBitmap() const {
    return StringRef(this->BitmapStart, this->BitmapEnd - this->BitmapStart);
  }

  /// Fills a symbol table with all of this profile but the function names.
  Error mapAddresses(InstrProfSymtab &Symtab) {
    SaveAndRestore NoNames(this->NamesEnd, this->NamesStart);
    return Reader::createSymtab(Symtab);
  }

  bool addDamaged(uint64_t Weight) {
    for (NamedInstrProfRecord Record; !this->atEnd();) {
      if (!check(this->readNextRecord(Record)))
        return false;
      S.addRecord(S.getFunction(Record.Name), Record.Hash, std::move(Record),
                  Weight, getFileName());
    }
    return true;
  }

  bool addNew(uint64_t Weight, bool MayRecur) {
    KnownProgram Program;
    Program.Bindings.reserve(this->DataEnd - FirstData);
    DenseSet<std::pair<const WriterFunction *, uint64_t>> Statics;
    const bool CanSlice = isUInt<32>(getCounters().size() | getBitmap().size());
    while (!this->atEnd()) {
      const RawInstrProf::ProfileData<IntPtrT> &Data = *this->Data;
      uint64_t CounterOffset =
          this->swap(Data.CounterPtr) - this->CountersDelta;
      uint64_t BitmapOffset = this->swap(Data.BitmapPtr) - this->BitmapDelta;
      const uint8_t *ValueData = this->ValueDataStart;

      NamedInstrProfRecord Record;
      if (!check(this->readNextRecord(Record)))
        return false;
      WriterFunction *Function = Names->lookup(this->swap(Data.NameRef));
      Binding B = {
          Function ? Function : &S.getFunction(Record.Name), Record.Hash, {}};
      if (StringRef Name = B.Function->getKey();
          S.Cfg.WarnOfNamesake && Name.contains(GlobalIdentifierDelimiter) &&
          !Statics.insert({B.Function, B.Hash}).second)
        S.Cfg.WarnOfNamesake(getFileName(), Name);
      bool HasValueSites = any_of(Data.NumValueSites, identity());
      bool HasValues = any_of(
          seq_inclusive<uint32_t>(IPVK_First, IPVK_Last),
          [&](uint32_t Kind) { return Record.getNumValueData(Kind) != 0; });
      // A temporal profile has a timestamp before each function's counts.
      uint64_t Width = this->getCounterTypeSize();
      uint64_t EndCounter =
          CounterOffset / Width + this->swap(Data.NumCounters);
      uint32_t NumCounters = Record.Counts.size();
      uint32_t NumBytes = Record.BitmapBytes.size();

      if (S.addRecord(*B.Function, B.Hash, std::move(Record), Weight,
                      getFileName()) &&
          CounterOffset % Width == 0 && CanSlice &&
          Program.Sum.reserveFor(B.getRecord()))
        B.Slice = {uint32_t(EndCounter - NumCounters), NumCounters,
                   NumBytes ? uint32_t(BitmapOffset) : 0, NumBytes};
      if (HasValueSites || !B.isSummed()) {
        uint32_t IdleSize =
            B.isSummed() && !HasValues ? this->ValueDataStart - ValueData : 0;
        Program.IdleValueData.append(ValueData, ValueData + IdleSize);
        Program.Specials.push_back(
            {Program.Bindings.size(), IdleSize, HasValueSites});
      }
      Program.Bindings.push_back(B);
    }

    if (!MayRecur && isLastProfile())
      return true;
    Names.reset();
    Program.Addresses.emplace(std::move(this->Symtab));
    Program.Layout.template emplace<Layout>(getSections());
    Known = S.remember(Shape, std::move(Program));
    return true;
  }

  bool addKnown(uint64_t Weight, bool MayRecur) {
    KnownProgram &Program = (*Known)->second;
    if (!addAsArrays(Program, Weight) && !addOneByOne(Program, Weight))
      return false;
    Done = !MayRecur && isLastProfile();
    return true;
  }

  bool addOneByOne(KnownProgram &Program, uint64_t Weight) {
    S.spill(Program);
    cantFail(mapAddresses(*this->Symtab));
    NamedInstrProfRecord Record;
    for (const Binding &B : Program.Bindings) {
      if (!check(this->readNextRecord(Record)))
        return false;
      S.addRecord(*B.Function, B.Hash, std::move(Record), Weight,
                  getFileName());
    }
    return true;
  }

  /// Returns false, having done nothing, if addOneByOne has to be used.
  bool addAsArrays(KnownProgram &Program, uint64_t Weight) {
    std::vector<PendingRecord> Pending;
    const uint8_t *End = readValueData(Program, Pending);
    if (!End || !Program.Sum.add(getCounters(), getBitmap(), getCounterKind(),
                                 Weight, Reader::MaxCounterValue))
      return false;
    Program.LastInput = getFileName();
    ++S.NumSummedProfiles;

    std::optional<RawAddressMap> Moved;
    if (!Slide) {
      cantFail(mapAddresses(*this->Symtab));
      Moved.emplace(std::move(this->Symtab));
    }
    for (PendingRecord &P : Pending)
      if (P.Values)
        (Moved ? Moved : Program.Addresses)
            ->resolve(*P.Values, Slide.value_or(0));

    this->CurValueDataSize = 0;
    for (auto [I, P] : enumerate(Pending)) {
      if (I % PrefetchBatch == 0)
        prefetch(Program,
                 ArrayRef(Pending).drop_front(I).take_front(PrefetchBatch));
      const Binding &B = Program.Bindings[P.Index];
      if (!B.isSummed() || !addKnownValues(B.getRecord(), *P.Values, Weight)) {
        skipTo(Program, P.Index);
        addCurrentRecord(B, P.Values, Weight);
      }
    }
    skipTo(Program, Program.Bindings.size());
    this->ValueDataStart = End;
    return true;
  }

  /// Adds what the running total does not have of the current record. It has
  /// been read from an equal layout before, and so reading it cannot fail.
  void addCurrentRecord(const Binding &B, ValueProfData *Values,
                        uint64_t Weight) {
    InstrProfRecord Record;
    cantFail(this->readRawCounts(Record));
    cantFail(this->readRawBitmapBytes(Record));
    if (B.isSummed())
      fill(Record.Counts, 0);
    if (Values)
      Values->deserializeTo(Record, nullptr);
    S.addRecord(*B.Function, B.Hash, std::move(Record), Weight, getFileName());
    this->advanceData();
  }

  /// Passes over summed records, of which only the timestamps are still needed.
  void skipTo(const KnownProgram &Program, size_t Index) {
    if (!this->hasTemporalProfile())
      return this->advanceData(FirstData + Index - this->Data);
    InstrProfRecord Unused;
    for (size_t I = this->Data - FirstData; I != Index; ++I) {
      if (hasTimestamp(Program.Bindings[I]))
        cantFail(this->readRawCounts(Unused));
      this->advanceData();
    }
  }

  /// Lists the records that have to be merged one by one. Returns the end of
  /// the value data, or null if it is damaged.
  const uint8_t *readValueData(const KnownProgram &Program,
                               std::vector<PendingRecord> &Pending) const {
    const uint8_t *Pos = this->ValueDataStart;
    const uint8_t *End = this->DataBuffer->getBuffer().bytes_end();
    S.Scratch.Reset();
    StringRef AllIdle = Program.IdleValueData;
    for (const SpecialRecord &Special : Program.Specials) {
      StringRef Idle = AllIdle.take_front(Special.IdleSize);
      AllIdle = AllIdle.drop_front(Special.IdleSize);
      if (!Idle.empty() && toStringRef(ArrayRef(Pos, End)).starts_with(Idle)) {
        Pos += Idle.size();
        continue;
      }
      void *Copy = nullptr;
      if (Special.HasValueSites) {
        std::unique_ptr<ValueProfData> Values;
        if (errorToBool(ValueProfData::getValueProfData(
                            Pos, End, this->getDataEndianness())
                            .moveInto(Values)))
          return nullptr;
        // Holding on to thousands of small blocks would slow down malloc.
        Copy = S.Scratch.Allocate(Values->getSize(), alignof(uint64_t));
        memcpy(Copy, Values.get(), Values->getSize());
        Pos += Values->getSize();
      }
      Pending.push_back({Special.Index, static_cast<ValueProfData *>(Copy)});
    }
    return Pos;
  }

  RawProfileSum::CounterKind getCounterKind() const {
    if (this->hasSingleByteCoverage())
      return RawProfileSum::CounterKind::CoverageByte;
    return this->ShouldSwapBytes ? RawProfileSum::CounterKind::Swapped
                                 : RawProfileSum::CounterKind::Native;
  }

  /// Whether the function has written over the bytes before its counts.
  bool hasTimestamp(const Binding &B) const {
    uint64_t Bytes = support::endian::read64le(
        this->CountersStart +
        B.Slice.FirstCounter * this->getCounterTypeSize() - sizeof(uint64_t));
    return Bytes != (this->hasSingleByteCoverage() ? ~uint64_t(0) : 0);
  }

  State &S;
  const RawInstrProf::ProfileData<IntPtrT> *FirstData = nullptr;
  RawProfileShape Shape = {};
  /// The names of the current profile, if its layout is new.
  std::optional<RawProfileNames> Names;
  /// The current profile's program, if its layout is known.
  std::optional<State::ProgramMap::iterator> Known;
  std::optional<uint64_t> Slide;
  /// Whether that program is to be forgotten with this input.
  bool Done = false;
  bool CanReuseCorrelator = false;
};

InstrProfMerger::Input::~Input() = default;

InstrProfMerger::InstrProfMerger(InstrProfWriter &Writer, Config Cfg)
    : S(std::make_unique<State>(Writer, std::move(Cfg))) {}

InstrProfMerger::~InstrProfMerger() = default;

Expected<std::unique_ptr<InstrProfMerger::Input>> InstrProfMerger::open(
    std::unique_ptr<MemoryBuffer> Buffer, const InstrProfCorrelator *Correlator,
    const object::BuildIDFetcher *BIDFetcher,
    InstrProfCorrelator::ProfCorrelatorKind BIDFetcherCorrelatorKind,
    std::function<void(Error)> ReaderWarn) {
  if (RawInstrProfReader64::hasFormat(*Buffer))
    return RawInput<uint64_t>::open(*S, std::move(Buffer), Correlator,
                                    BIDFetcher, BIDFetcherCorrelatorKind,
                                    std::move(ReaderWarn));
  if (RawInstrProfReader32::hasFormat(*Buffer))
    return RawInput<uint32_t>::open(*S, std::move(Buffer), Correlator,
                                    BIDFetcher, BIDFetcherCorrelatorKind,
                                    std::move(ReaderWarn));

  std::string Name = Buffer->getBufferIdentifier().str();
  auto ReaderOrErr = InstrProfReader::create(std::move(Buffer));
  if (!ReaderOrErr)
    return ReaderOrErr.takeError();
  return std::make_unique<PlainInput>(*S, std::move(*ReaderOrErr), Name);
}

void InstrProfMerger::flush() { S->flush(); }

uint64_t InstrProfMerger::getNumSummedProfiles() const {
  return S->NumSummedProfiles;
}
