//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IndexedProgram.h"
#include "llvm/ProfileData/InstrProfReader.h"

using namespace llvm;

namespace {

/// Walks a profile's records, and appends them to a run.
class RunBuilder {
public:
  using Sites = std::array<uint16_t, IPVK_Last + 1>;

  explicit RunBuilder(IndexedRun &Result) : Result(Result) {
    // Keep the memory of the last run.
    Result.Counts.clear();
    Result.Bitmap.clear();
    Result.Run.Sites.clear();
    Result.Run.Values.clear();
    Result.Exceptions.clear();
  }

  /// \p OnEntry returns the function of each entry of the table. \p OnRecord
  /// gets each record that is not an exception. Either can refuse to go on.
  template <class EntryFn, class RecordFn>
  Error walk(const IndexedInstrProfReader &Reader, EntryFn OnEntry,
             RecordFn OnRecord) {
    const uint64_t Version = Reader.getVersion();
    IndexedRecordView View;
    Error E = Reader.getTable().forEach(
        [&](const ProfileTable::Entry &Entry) -> Error {
          std::optional<MergeTarget::Function *> Function = OnEntry(Entry);
          StringRef Bytes = Entry.Data;
          while (Function) {
            if (Error E = View.consume(Bytes, Version))
              return E;
            if (!append(*Function, View, OnRecord))
              break;
            if (Bytes.empty())
              return Error::success();
          }
          return make_error<InstrProfError>(
              instrprof_error::malformed,
              "a function's name or its hash is damaged");
        });
    Result.Run.Counters = toStringRef(
        ArrayRef(reinterpret_cast<const uint8_t *>(Result.Counts.data()),
                 Result.Counts.size() * sizeof(uint64_t)));
    Result.Run.Bitmap = toStringRef(Result.Bitmap);
    return E;
  }

private:
  template <class RecordFn>
  bool append(MergeTarget::Function *Function, const IndexedRecordView &View,
              RecordFn OnRecord) {
    const size_t FirstCounter = Result.Counts.size();
    uint64_t Bits = 0;
    for (uint64_t Count : View.getCounts()) {
      Result.Counts.push_back(Count);
      Bits |= Count;
    }
    bool IsException = Bits > getInstrMaxCountValue() ||
                       View.getCounts().size() > UINT32_MAX ||
                       View.getBitmap().size() > UINT32_MAX;
    Sites NumSites;
    uint32_t AllSites = 0;
    for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
      NumSites[Kind] = View.getValues().getNumSites(Kind);
      IsException |= NumSites[Kind] != View.getValues().getNumSites(Kind);
      AllSites += NumSites[Kind];
    }
    if (IsException) {
      Result.Counts.resize(FirstCounter);
      Result.Exceptions.push_back({Function, View});
      return true;
    }

    RawProgramSum::Record Record = {Function,
                                    View.getHash(),
                                    FirstCounter,
                                    Result.Bitmap.size(),
                                    uint32_t(View.getCounts().size()),
                                    uint32_t(View.getBitmap().size())};
    for (uint64_t Byte : View.getBitmap())
      Result.Bitmap.push_back(Byte);
    if (View.getValues().hasValues())
      Result.Run.addValues(NumValueRecords, NextSite, View.getValues(),
                           [](uint32_t, uint64_t Value) { return Value; });
    NumValueRecords += AllSites != 0;
    NextSite += AllSites;
    return OnRecord(Record, NumSites);
  }

  IndexedRun &Result;
  uint32_t NumValueRecords = 0, NextSite = 0;
};

} // namespace

IndexedProgram::IndexedProgram(MergeTarget &Target, size_t NumFunctions)
    : Target(Target), Sum(Target, RawProgramSum::CounterKind::Native,
                          getInstrMaxCountValue(), NumFunctions) {}

Expected<std::unique_ptr<IndexedProgram>>
IndexedProgram::read(MergeTarget &Target, const IndexedInstrProfReader &Reader,
                     IndexedRun &Run) {
  const ProfileTable &Table = Reader.getTable();
  MergeTarget::Lookup Names(Target, Table.size());
  if (Error E = Table.forEach([&](const ProfileTable::Entry &Entry) {
        Names.add(Entry.Key);
        return Error::success();
      }))
    return std::move(E);

  auto Program = std::make_unique<IndexedProgram>(Target, Table.size());
  Program->Functions = Names.take();
  const MergeTarget::Lookup::Result *Next = Program->Functions.data();
  if (Error E = RunBuilder(Run).walk(
          Reader,
          [&](const ProfileTable::Entry &Entry) {
            auto [Hash, Function] = *Next++;
            return Hash == Entry.Hash ? std::optional(Function) : std::nullopt;
          },
          [&](const RawProgramSum::Record &Record, ArrayRef<uint16_t> Sites) {
            Program->Sum.addRecord(Record, Sites);
            return true;
          }))
    return std::move(E);
  return std::move(Program);
}

bool IndexedProgram::match(const IndexedInstrProfReader &Reader,
                           IndexedRun &Run) const {
  // A function's key is not its name in the input if it has been remapped.
  if (Target.Cfg.Remap || Reader.getTable().size() != Functions.size())
    return false;
  const MergeTarget::Lookup::Result *Next = Functions.data();
  ArrayRef<RawProgramSum::Record> Records = Sum.getRecords();
  ArrayRef<RawProgramSum::ValueRecord> WithSites = Sum.getValueRecords();
  Error E = RunBuilder(Run).walk(
      Reader,
      [&](const ProfileTable::Entry &Entry) {
        auto [Hash, Function] = *Next++;
        return Hash == Entry.Hash && Function && Function->getKey() == Entry.Key
                   ? std::optional(Function)
                   : std::nullopt;
      },
      [&](const RawProgramSum::Record &New, const RunBuilder::Sites &NumSites) {
        if (Records.empty())
          return false;
        RunBuilder::Sites OldSites = {};
        if (!WithSites.empty() &&
            &Sum.getRecords()[WithSites.front().Record] == Records.begin())
          copy(WithSites.consume_front().NumSites, OldSites.begin());
        const RawProgramSum::Record &Old = Records.consume_front();
        return New.Function == Old.Function && New.Hash == Old.Hash &&
               New.NumCounters == Old.NumCounters &&
               New.NumBitmapBytes == Old.NumBitmapBytes && NumSites == OldSites;
      });
  return !errorToBool(std::move(E)) && Records.empty();
}

void IndexedProgram::add(const IndexedRun &Run, uint64_t Weight,
                         StringRef Input) {
  Sum.add(Run.Run, Weight, Input);
  for (const auto &[Function, View] : Run.Exceptions) {
    InstrProfRecord Record;
    View.copyTo(Record);
    Target.addRecord(Function, View.getHash(), std::move(Record), Weight,
                     Input);
  }
}
