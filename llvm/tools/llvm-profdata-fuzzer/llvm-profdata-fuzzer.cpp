//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Takes an instrumentation profile of any format through what llvm-profdata,
/// llvm-cov and clang do with one. Whatever a merge accepts must also give a
/// profile that can be read, and that a second merge leaves as it is.
///
//===----------------------------------------------------------------------===//

#include "llvm/ADT/BitVector.h"
#include "llvm/ProfileData/InstrProfMerger.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

/// The buffer ends where the input does, so that a sanitizer sees an overrun.
static std::unique_ptr<MemoryBuffer> view(StringRef Bytes) {
  return MemoryBuffer::getMemBuffer(Bytes, "input",
                                    /*RequiresNullTerminator=*/false);
}

static void show(StringRef Bytes) {
  auto Reader = expectedToOptional(InstrProfReader::create(view(Bytes)));
  if (!Reader)
    return;
  InstrProfSummaryBuilder Summary(ProfileSummaryBuilder::DefaultCutoffs);
  for (const NamedInstrProfRecord &Record : **Reader) {
    Summary.addRecord(Record);
    (*Reader)->getSymtab().getFuncOrVarName(Record.Hash);
  }
  Summary.getSummary();
  consumeError((*Reader)->printBinaryIds(nulls()));
}

static void lookUp(StringRef Bytes) {
  auto Reader = expectedToOptional(IndexedInstrProfReader::create(view(Bytes)));
  if (!Reader)
    return;
  for (bool CS : {false, (*Reader)->hasCSIRLevelProfile()}) {
    const auto &Entries = (*Reader)->getSummary(CS).getDetailedSummary();
    ProfileSummaryBuilder::getHotCountThreshold(Entries);
    ProfileSummaryBuilder::getColdCountThreshold(Entries);
  }
  for (const NamedInstrProfRecord &Record : **Reader) {
    (*Reader)->getShapes().find({MD5Hash(Record.Name), Record.Hash});
    BitVector Bitmap;
    consumeError(
        (*Reader)->getFunctionBitmap(Record.Name, Record.Hash, Bitmap));
    consumeError((*Reader)->getMemProfRecord(MD5Hash(Record.Name)).takeError());
  }
  consumeError((*Reader)->getInstrProfRecord("absent", 0).takeError());
}

/// Returns the indexed profile, or nothing if the input is refused.
static std::optional<std::string> merge(StringRef Bytes, unsigned Copies) {
  InstrProfWriter Writer(/*Sparse=*/false, /*TemporalProfTraceReservoirSize=*/8,
                         /*MaxTemporalProfTraceLength=*/100);
  InstrProfMerger::Config Config;
  Config.Warn = [](Error E, StringRef, StringRef) {
    consumeError(std::move(E));
  };
  Config.KeepVTableNames = true;
  InstrProfMerger Merger(Writer, Config);
  for (InstrProfMerger::Worker Worker(Merger); Copies; --Copies) {
    auto Input = expectedToOptional(Worker.read(view(Bytes)));
    if (!Input)
      return std::nullopt;
    if (const IndexedMemProfReader *Heap = (*Input)->getHeapData()) {
      consumeError(Heap->getIndexedData().takeError());
      return std::nullopt;
    }
    (*Input)->add(/*Weight=*/Copies);
  }
  Merger.finish();

  std::string Output;
  raw_string_ostream OS(Output);
  // A site with a repeated size is written all the same.
  consumeError(Writer.write(OS));
  return Output;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes(reinterpret_cast<const char *>(Data), Size);
  show(Bytes);
  lookUp(Bytes);
  if (std::optional<std::string> Merged = merge(Bytes, 2))
    if (merge(*Merged, 1) != Merged)
      report_fatal_error("a merge of a merge differs");
  return 0;
}
