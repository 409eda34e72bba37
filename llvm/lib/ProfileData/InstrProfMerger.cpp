//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/InstrProfMerger.h"
#include "IndexedProgram.h"
#include "MergeTarget.h"
#include "RawInput.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

/// The program of a worker's last indexed input.
struct llvm::IndexedCache {
  std::unique_ptr<IndexedProgram> Program;
  IndexedRun Run;
};

namespace {

/// An input that names the function of each of its entries.
class NamedInput : public InstrProfMerger::Input {
public:
  NamedInput(MergeTarget &Target, std::unique_ptr<InstrProfReader> Reader,
             StringRef Path)
      : Target(Target), Reader(std::move(Reader)), Path(Path) {}

protected:
  Error readExtras(size_t NumFunctions) {
    cantFail(Extras.addKind(Reader->getProfileKind(), NumFunctions != 0));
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
  InputExtras Extras;
};

/// Is read once, and kept until it is added.
class TextInput final : public NamedInput {
public:
  using NamedInput::NamedInput;

  Error check(StringRef File) {
    if (Error E = Shapes.readText(File))
      return E;
    MergeTarget::Lookup Names(Target, 0);
    for (NamedInstrProfRecord &Record : *Reader) {
      Names.add(Record.Name);
      Records.push_back(std::move(Record));
    }
    Functions = Names.take();
    return readExtras(Records.size());
  }

  void add(uint64_t Weight) override {
    for (auto [Function, Record] : zip_equal(Functions, Records))
      Target.addRecord(Function.Found, Record.Hash, std::move(Record), Weight,
                       Path);
    Target.addShapes(Shapes, Functions);
    addExtras(Weight);
  }

private:
  std::vector<NamedInstrProfRecord> Records;
  std::vector<MergeTarget::Lookup::Result> Functions;
  ShapeTable Shapes;
};

class IndexedInput final : public NamedInput {
public:
  IndexedInput(MergeTarget &Target, std::unique_ptr<InstrProfReader> Reader,
               StringRef Path, IndexedCache &Cache, bool MayRecur)
      : NamedInput(Target, std::move(Reader), Path), Cache(Cache),
        MayRecur(MayRecur) {}

  ~IndexedInput() override {
    Reader.reset();
    if (!MayRecur)
      Cache = {};
  }

  Error check(StringRef) {
    if (!Cache.Program || !Cache.Program->match(getReader(), Cache.Run)) {
      Cache.Program.reset();
      if (Error E = IndexedProgram::read(Target, getReader(), Cache.Run)
                        .moveInto(Cache.Program))
        return E;
    }
    return readExtras(getReader().getTable().size());
  }

  const IndexedMemProfReader *getHeapData() const override {
    return Reader->hasMemoryProfile() ? &getReader().getMemProfReader()
                                      : nullptr;
  }

  void add(uint64_t Weight) override {
    Cache.Program->add(Cache.Run, Weight, Path);
    Target.addShapes(getReader().getShapes(), Cache.Program->getFunctions());
    addExtras(Weight);
  }

private:
  IndexedInstrProfReader &getReader() const {
    return static_cast<IndexedInstrProfReader &>(*Reader);
  }

  IndexedCache &Cache;
  bool MayRecur;
};

} // namespace

template <class InputT, class... ArgTs>
static Expected<std::unique_ptr<InstrProfMerger::Input>>
readNamed(MergeTarget &Target, std::unique_ptr<MemoryBuffer> Buffer,
          ArgTs &...Args) {
  std::string Path = Buffer->getBufferIdentifier().str();
  StringRef File = Buffer->getBuffer();
  auto Reader = InstrProfReader::create(std::move(Buffer));
  if (!Reader)
    return Reader.takeError();
  auto Input =
      std::make_unique<InputT>(Target, std::move(*Reader), Path, Args...);
  if (Error E = Input->check(File))
    return std::move(E);
  return std::move(Input);
}

InstrProfMerger::Input::~Input() = default;

InstrProfMerger::Worker::Worker(InstrProfMerger &Merger)
    : Target(*Merger.Target),
      Programs(std::make_unique<RawProgramCache>(Target)),
      Indexed(std::make_unique<IndexedCache>()) {}

InstrProfMerger::Worker::~Worker() = default;

Expected<std::unique_ptr<InstrProfMerger::Input>>
InstrProfMerger::Worker::read(std::unique_ptr<MemoryBuffer> Buffer,
                              bool MayRecur) {
  if (RawInstrProfReader64::hasFormat(*Buffer) ||
      RawInstrProfReader32::hasFormat(*Buffer))
    return readRawInput(*Programs, std::move(Buffer), MayRecur);
  if (IndexedInstrProfReader::hasFormat(*Buffer))
    return readNamed<IndexedInput>(Target, std::move(Buffer), *Indexed,
                                   MayRecur);
  return readNamed<TextInput>(Target, std::move(Buffer));
}

uint64_t InstrProfMerger::Worker::getNumFurtherRuns() const {
  return Programs->NumFurtherRuns;
}

InstrProfMerger::InstrProfMerger(InstrProfWriter &Writer, Config Cfg)
    : Target(std::make_unique<MergeTarget>(Writer, std::move(Cfg))) {}

InstrProfMerger::~InstrProfMerger() = default;

void InstrProfMerger::finish() { Target->finish(); }
