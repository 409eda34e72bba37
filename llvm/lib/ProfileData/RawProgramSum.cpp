//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RawProgramSum.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

/// Adds Get(I) times \p Weight to each sum, modulo 2^64, and returns the
/// bitwise or of all Get(I). The loops have no branches, so they vectorize.
template <class GetT>
static uint64_t addWrapping(MutableArrayRef<uint64_t> Sums, uint64_t Weight,
                            GetT Get) {
  uint64_t Or = 0;
  auto AddAll = [&](auto Scale) {
    for (size_t I = 0, E = Sums.size(); I != E; ++I) {
      uint64_t Count = Get(I);
      Or |= Count;
      Sums[I] += Scale(Count);
    }
  };
  // Few targets have a cheap 64-bit vector multiply.
  if (Weight == 1)
    AddAll([](uint64_t Count) { return Count; });
  else
    AddAll([Weight](uint64_t Count) { return Count * Weight; });
  return Or;
}

static uint64_t addWrapping(MutableArrayRef<uint64_t> Sums, uint64_t Weight,
                            const char *Counters,
                            RawProgramSum::CounterKind Kind) {
  auto Load = [Counters](size_t I) {
    return support::endian::read64<endianness::native>(Counters +
                                                       I * sizeof(uint64_t));
  };
  switch (Kind) {
  case RawProgramSum::CounterKind::Native:
    return addWrapping(Sums, Weight, Load);
  case RawProgramSum::CounterKind::Swapped:
    return addWrapping(Sums, Weight,
                       [Load](size_t I) { return byteswap(Load(I)); });
  case RawProgramSum::CounterKind::CoverageByte:
    // Zero means covered.
    return addWrapping(Sums, Weight,
                       [Counters](size_t I) { return Counters[I] == 0; });
  }
  llvm_unreachable("unknown kind of counter");
}

void RawProgramSum::addRecord(const Record &R, ArrayRef<uint16_t> NumSites) {
  if (size_t Total = sum_of(NumSites, size_t(0))) {
    ValueRecords.push_back({Records.size(), uint32_t(Sites.size()), {}});
    copy(NumSites, ValueRecords.back().NumSites);
    Sites.resize(Sites.size() + Total);
  }
  Records.push_back(R);
}

void RawProgramSum::warn(const Record &R, Error E, StringRef Input) const {
  Target.Cfg.Warn(std::move(E), Input, R.Function ? R.Function->getKey() : "");
}

bool RawProgramSum::addCountersAtOnce(StringRef Counters, uint64_t Weight) {
  // Adding and checking in one pass reads the counters once. In the rare case
  // that the check fails, wrapping arithmetic takes them out again exactly.
  uint64_t Bound = addWrapping(Counts, Weight, Counters.data(), Kind);
  MaxSum = SaturatingMultiplyAdd(Bound, Weight, MaxSum);
  if (Bound <= MaxCounter && MaxSum <= getInstrMaxCountValue())
    return true;
  addWrapping(Counts, 0 - Weight, Counters.data(), Kind);
  return false;
}

std::vector<size_t> RawProgramSum::addCountersWithCare(StringRef Counters,
                                                       uint64_t Weight,
                                                       StringRef Input) {
  std::vector<uint64_t> Run(Counts.size());
  addWrapping(Run, 1, Counters.data(), Kind);

  // Records can share counters, and a timestamp belongs to none.
  std::vector<size_t> LeftOut;
  BitVector Added(Counts.size()), Saturated(Counts.size());
  for (auto [Index, R] : enumerate(Records)) {
    uint64_t Max =
        *max_element(ArrayRef(Run).slice(R.FirstCounter, R.NumCounters));
    if (Max > MaxCounter) {
      warn(R,
           make_error<InstrProfError>(instrprof_error::counter_value_too_large,
                                      Twine(Max)),
           Input);
      LeftOut.push_back(Index);
      ++NumLeftOut[Index];
      continue;
    }
    bool Overflowed = false;
    for (size_t I = R.FirstCounter; I != R.FirstCounter + R.NumCounters; ++I) {
      if (!Added[I]) {
        uint64_t Sum = SaturatingMultiplyAdd(Run[I], Weight, Counts[I]);
        Counts[I] = std::min(Sum, getInstrMaxCountValue());
        Saturated[I] = Counts[I] != Sum;
        Added.set(I);
      }
      Overflowed |= Saturated[I];
    }
    if (Overflowed)
      warn(R, make_error<InstrProfError>(instrprof_error::counter_overflow),
           Input);
  }
  MaxSum = *max_element(Counts);
  return LeftOut;
}

void RawProgramSum::add(const RawRun &Run, uint64_t Weight, StringRef Input) {
  size_t Width = Kind == CounterKind::CoverageByte ? 1 : sizeof(uint64_t);
  Counts.resize(Run.Counters.size() / Width);
  Bits.resize(Run.Bitmap.size());
  std::vector<size_t> LeftOut;
  if (!addCountersAtOnce(Run.Counters, Weight))
    LeftOut = addCountersWithCare(Run.Counters, Weight, Input);

  std::vector<uint8_t> RunBits(Run.Bitmap.begin(), Run.Bitmap.end());
  for (size_t Index : LeftOut)
    std::fill_n(RunBits.begin() + Records[Index].FirstBitmapByte,
                Records[Index].NumBitmapBytes, 0);
  for (auto [Sum, Byte] : zip_equal(Bits, RunBits))
    Sum |= Byte;

  ArrayRef<InstrProfValueData> Rest = Run.Values;
  InstrProfValueSiteRecord New;
  for (const RawRun::Site &Site : Run.Sites) {
    New.ValueData.assign(Rest.begin(), Rest.begin() + Site.NumValues);
    Rest = Rest.drop_front(Site.NumValues);
    size_t Index = ValueRecords[Site.ValueRecord].Record;
    if (binary_search(LeftOut, Index))
      continue;
    auto Warn = [&](instrprof_error E) {
      warn(Records[Index], make_error<InstrProfError>(E), Input);
    };
    if (NumRuns) {
      Sites[Site.Index].merge(New, Weight, Warn);
    } else {
      New.scale(Weight, 1, Warn);
      Sites[Site.Index] = New;
    }
  }
  ++NumRuns;
  LastInput = Input;
}

void RawProgramSum::flush() {
  if (!NumRuns)
    return;
  ArrayRef<ValueRecord> WithValues = ValueRecords;
  for (auto [Index, R] : enumerate(Records)) {
    InstrProfRecord Total(
        ArrayRef<uint64_t>(Counts).slice(R.FirstCounter, R.NumCounters),
        ArrayRef<uint8_t>(Bits).slice(R.FirstBitmapByte, R.NumBitmapBytes));
    uint64_t NumAdded = NumRuns - NumLeftOut.lookup(Index);
    if (!WithValues.empty() && WithValues.front().Record == Index) {
      const ValueRecord &V = WithValues.consume_front();
      InstrProfValueSiteRecord *Site = &Sites[V.FirstSite], None;
      for (auto [ValueKind, NumSites] : enumerate(V.NumSites)) {
        Total.reserveSites(ValueKind, NumSites);
        for (uint32_t I = 0; I != NumSites; ++I, ++Site) {
          // The runs that had no values here would have put them in order.
          if (NumAdded > 1)
            Site->merge(None, 1, [](instrprof_error) {});
          Total.addValueData(ValueKind, I, Site->ValueData, nullptr);
        }
      }
    }
    if (NumAdded)
      Target.addRecord(R.Function, R.Hash, std::move(Total), 1, LastInput);
  }
}
