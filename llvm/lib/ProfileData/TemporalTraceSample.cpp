//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/TemporalTraceSample.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

static uint64_t hashWords(ArrayRef<uint64_t> Words) {
  SmallVector<support::ulittle64_t> Stored(Words.size());
  copy(Words, Stored.begin());
  return xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(Stored.data()),
                              Stored.size_in_bytes()));
}

void TemporalTraceSample::add(ArrayRef<TemporalProfTraceTy> Traces,
                              uint64_t StreamSize) {
  bool AddedAny = false;
  for (const TemporalProfTraceTy &Whole : Traces) {
    ArrayRef<uint64_t> Names =
        ArrayRef(Whole.FunctionNameRefs).take_front(MaxLength);
    if (Names.empty())
      continue;
    AddedAny = true;
    uint64_t Runs = std::max<uint64_t>(StreamSize / Traces.size(), 1);
    uint64_t Hash = hashWords({hashWords(Names), Whole.Weight, Runs});
    double Number = double(hashWords({Hash, Copies[Hash]++})) / double(Runs);
    Kept.emplace(Number, TemporalProfTraceTy({}, Whole.Weight))
        ->second.FunctionNameRefs = Names;
    if (Kept.size() > MaxTraces)
      Kept.erase(std::prev(Kept.end()));
  }
  // A maximum length of zero is the way to remove the traces, and their number.
  if (AddedAny)
    TotalStreamSize = SaturatingAdd(TotalStreamSize, StreamSize);
}

SmallVector<TemporalProfTraceTy> TemporalTraceSample::getTraces() const {
  SmallVector<TemporalProfTraceTy> Traces(make_second_range(Kept));
  sort(Traces, [](const TemporalProfTraceTy &L, const TemporalProfTraceTy &R) {
    return std::tie(L.Weight, L.FunctionNameRefs) <
           std::tie(R.Weight, R.FunctionNameRefs);
  });
  return Traces;
}
