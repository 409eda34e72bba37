//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/InstrProfMerger.h"
#include "MergeTarget.h"
#include "RawInput.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace {

/// An input that names the function of each of its entries.
class NamedInput : public InstrProfMerger::Input {
public:
  NamedInput(MergeTarget &Target, std::unique_ptr<InstrProfReader> Reader,
             StringRef Path)
      : Target(Target), Reader(std::move(Reader)), Path(Path) {}

protected:
  /// To be called once Functions is set.
  Error readExtras() {
    cantFail(Extras.addKind(Reader->getProfileKind(), !Functions.empty()));
    if (Target.Cfg.KeepVTableNames)
      for (StringRef Name : Reader->getSymtab().getVTableNames().keys())
        Extras.VTableNames.push_back(Name.str());
    if (Error E = Reader->getError())
      return E;
    Extras.Traces = std::move(Reader->getTemporalProfTraces());
    Extras.TraceStreamSize = Reader->getTemporalProfTraceStreamSize();
    if (Error E = Reader->readBinaryIds(Extras.BinaryIds))
      return E;
    return Target.admit(Extras);
  }

  void addExtras(uint64_t Weight) {
    for (TemporalProfTraceTy &Trace : Extras.Traces)
      Trace.Weight = SaturatingMultiply(Trace.Weight, Weight);
    Target.addExtras(Extras);
  }

  MergeTarget &Target;
  std::unique_ptr<InstrProfReader> Reader;
  std::string Path;
  std::vector<MergeTarget::Lookup::Result> Functions;
  InputExtras Extras;
};

/// Is read once, and kept until it is added.
class TextInput final : public NamedInput {
public:
  using NamedInput::NamedInput;

  Error check() {
    MergeTarget::Lookup Names(Target, 0);
    for (NamedInstrProfRecord &Record : *Reader) {
      Names.add(Record.Name);
      Records.push_back(std::move(Record));
    }
    Functions = Names.take();
    return readExtras();
  }

  void add(uint64_t Weight) override {
    for (auto [Function, Record] : zip_equal(Functions, Records))
      Target.addRecord(Function.Found, Record.Hash, std::move(Record), Weight,
                       Path);
    addExtras(Weight);
  }

private:
  std::vector<NamedInstrProfRecord> Records;
};

/// Is read twice, in place.
class IndexedInput final : public NamedInput {
public:
  using NamedInput::NamedInput;

  Error check() {
    MergeTarget::Lookup Names(Target, getReader().getTable().size());
    std::vector<uint64_t> StoredHashes;
    StoredHashes.reserve(getReader().getTable().size());
    if (Error E = forEachRecord(
            [&](const ProfileTable::Entry &Entry) {
              Names.add(Entry.Key);
              StoredHashes.push_back(Entry.Hash);
            },
            [](const IndexedRecordView &) {}))
      return E;
    Functions = Names.take();
    for (auto [Function, Hash] : zip_equal(Functions, StoredHashes))
      if (Function.NameHash != Hash)
        return make_error<InstrProfError>(
            instrprof_error::malformed,
            "a function's name or its hash is damaged");
    return readExtras();
  }

  const IndexedMemProfReader *getHeapData() const override {
    return Reader->hasMemoryProfile() ? &getReader().getMemProfReader()
                                      : nullptr;
  }

  void add(uint64_t Weight) override {
    size_t Next = 0;
    MergeTarget::Function *Function = nullptr;
    InstrProfRecord Record;
    cantFail(forEachRecord(
        [&](const ProfileTable::Entry &) {
          Function = Functions[Next++].Found;
        },
        [&](const IndexedRecordView &View) {
          View.copyTo(Record);
          Target.addRecord(Function, View.getHash(), std::move(Record), Weight,
                           Path);
        }));
    addExtras(Weight);
  }

private:
  IndexedInstrProfReader &getReader() const {
    return static_cast<IndexedInstrProfReader &>(*Reader);
  }

  Error
  forEachRecord(function_ref<void(const ProfileTable::Entry &)> OnEntry,
                function_ref<void(const IndexedRecordView &)> OnRecord) const {
    InstrProfLookupTrait Trait(IndexedInstrProf::HashType,
                               Reader->getVersion());
    return getReader().getTable().forEach(
        [&](const ProfileTable::Entry &Entry) {
          OnEntry(Entry);
          return Trait.forEachRecord(Entry.Data, OnRecord);
        });
  }
};

} // namespace

template <class InputT>
static Expected<std::unique_ptr<InstrProfMerger::Input>>
readNamed(MergeTarget &Target, std::unique_ptr<MemoryBuffer> Buffer) {
  std::string Path = Buffer->getBufferIdentifier().str();
  auto Reader = InstrProfReader::create(std::move(Buffer));
  if (!Reader)
    return Reader.takeError();
  auto Input = std::make_unique<InputT>(Target, std::move(*Reader), Path);
  if (Error E = Input->check())
    return std::move(E);
  return std::move(Input);
}

InstrProfMerger::Input::~Input() = default;

InstrProfMerger::Worker::Worker(InstrProfMerger &Merger)
    : Target(*Merger.Target),
      Programs(std::make_unique<RawProgramCache>(Target)) {}

InstrProfMerger::Worker::~Worker() = default;

Expected<std::unique_ptr<InstrProfMerger::Input>>
InstrProfMerger::Worker::read(std::unique_ptr<MemoryBuffer> Buffer,
                              bool MayRecur) {
  if (RawInstrProfReader64::hasFormat(*Buffer) ||
      RawInstrProfReader32::hasFormat(*Buffer))
    return readRawInput(*Programs, std::move(Buffer), MayRecur);
  if (IndexedInstrProfReader::hasFormat(*Buffer))
    return readNamed<IndexedInput>(Target, std::move(Buffer));
  return readNamed<TextInput>(Target, std::move(Buffer));
}

uint64_t InstrProfMerger::Worker::getNumFurtherRuns() const {
  return Programs->NumFurtherRuns;
}

InstrProfMerger::InstrProfMerger(InstrProfWriter &Writer, Config Cfg)
    : Target(std::make_unique<MergeTarget>(Writer, std::move(Cfg))) {}

InstrProfMerger::~InstrProfMerger() = default;

void InstrProfMerger::finish() { Target->finish(); }
