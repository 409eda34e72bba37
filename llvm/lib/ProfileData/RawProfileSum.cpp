//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RawProfileSum.h"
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
                            RawProfileSum::CounterKind Kind) {
  auto Load = [Counters](size_t I) {
    return support::endian::read64<endianness::native>(Counters +
                                                       I * sizeof(uint64_t));
  };
  switch (Kind) {
  case RawProfileSum::CounterKind::Native:
    return addWrapping(Sums, Weight, Load);
  case RawProfileSum::CounterKind::Swapped:
    return addWrapping(Sums, Weight,
                       [Load](size_t I) { return byteswap(Load(I)); });
  case RawProfileSum::CounterKind::CoverageByte:
    // Zero means covered.
    return addWrapping(Sums, Weight,
                       [Counters](size_t I) { return Counters[I] == 0; });
  }
  llvm_unreachable("unknown kind of counter");
}

bool RawProfileSum::reserveFor(const InstrProfRecord &Record) {
  if (Record.Counts.empty())
    return false;
  // One saturated or pseudo count must not use up the room of all the others.
  uint64_t Max = *max_element(Record.Counts);
  if (Max > getInstrMaxCountValue() / 2)
    return false;
  MaxBase = std::max(MaxBase, Max);
  return true;
}

bool RawProfileSum::add(StringRef Counters, StringRef Bitmap, CounterKind Kind,
                        uint64_t Weight, uint64_t MaxCounter) {
  size_t Width = Kind == CounterKind::CoverageByte ? 1 : sizeof(uint64_t);
  Counts.resize(Counters.size() / Width);
  Bits.resize(Bitmap.size());

  // Adding and checking in one pass reads the counters once. In the rare case
  // that the check fails, wrapping arithmetic takes them out again exactly.
  uint64_t Bound = addWrapping(Counts, Weight, Counters.data(), Kind);
  uint64_t NewMaxSum = SaturatingMultiplyAdd(Bound, Weight, MaxSum);
  if (Bound > MaxCounter || NewMaxSum > getInstrMaxCountValue() - MaxBase) {
    addWrapping(Counts, 0 - Weight, Counters.data(), Kind);
    return false;
  }
  MaxSum = NewMaxSum;

  for (auto [Sum, Byte] : zip_equal(Bits, Bitmap.bytes()))
    Sum |= Byte;
  return true;
}

bool RawProfileSum::isZero(const Slice &S) const {
  auto IsZero = [](uint64_t Value) { return Value == 0; };
  return all_of(ArrayRef(Counts).slice(S.FirstCounter, S.NumCounters),
                IsZero) &&
         all_of(ArrayRef(Bits).slice(S.FirstBitmapByte, S.NumBitmapBytes),
                IsZero);
}

bool RawProfileSum::addTo(InstrProfRecord &Record, const Slice &S) const {
  bool Fits = true;
  for (auto [I, Count] : enumerate(Record.Counts)) {
    Count = SaturatingAdd(Count, Counts[S.FirstCounter + I]);
    if (Count > getInstrMaxCountValue()) {
      Count = getInstrMaxCountValue();
      Fits = false;
    }
  }
  for (auto [I, Byte] : enumerate(Record.BitmapBytes))
    Byte |= Bits[S.FirstBitmapByte + I];
  return Fits;
}
