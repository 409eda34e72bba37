//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RawValueData.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"
#include <tuple>

using namespace llvm;

/// Calls Visit(Kind, Site, Values) for each site of \p Data, which must have
/// passed checkIntegrity, until it returns false.
template <class VisitT>
static bool allSites(ValueProfData &Data, VisitT Visit) {
  void *Pos = &Data + 1;
  for (uint32_t I = 0; I != Data.NumValueKinds; ++I) {
    auto *Sites = static_cast<ValueProfRecord *>(Pos);
    const uint8_t *Sizes = Sites->SiteCountArray;
    auto *Values = reinterpret_cast<InstrProfValueData *>(
        static_cast<char *>(Pos) +
        alignTo(offsetof(ValueProfRecord, SiteCountArray) +
                    Sites->NumValueSites,
                sizeof(uint64_t)));
    for (uint32_t Site = 0; Site != Sites->NumValueSites; ++Site) {
      if (!Visit(Sites->Kind, Site, MutableArrayRef(Values, Sizes[Site])))
        return false;
      Values += Sizes[Site];
    }
    Pos = Values;
  }
  return true;
}

void RawAddressMap::resolve(ValueProfData &Data, uint64_t Slide) {
  auto FindFunction = [&](uint64_t Address) {
    // The highest keys are reserved.
    if (Address >> 63)
      return Symtab->getFunctionHashFromAddress(Address);
    if (auto It = Callees.find(Address); It != Callees.end())
      return It->second;
    uint64_t Hash = Symtab->getFunctionHashFromAddress(Address);
    // Other addresses move in their own way, and would pile up run after run.
    if (Hash)
      Callees[Address] = Hash;
    return Hash;
  };
  allSites(Data, [&](uint32_t Kind, uint32_t,
                     MutableArrayRef<InstrProfValueData> Values) {
    for (InstrProfValueData &V : Values) {
      if (Kind == IPVK_IndirectCallTarget)
        V.Value = FindFunction(V.Value - Slide);
      else if (Kind == IPVK_VTableTarget)
        V.Value = Symtab->getVTableHashFromAddress(V.Value - Slide);
    }
    return true;
  });
}

bool llvm::addKnownValues(InstrProfRecord &Record, ValueProfData &Data,
                          uint64_t Weight) {
  // Searching a longer list for each value would be slower than a merge.
  constexpr size_t MaxValues = 32;

  SmallVector<MutableArrayRef<InstrProfValueData>, 8> Sites;
  SmallVector<std::pair<uint64_t *, uint64_t>, 32> NewCounts;
  uint32_t NumSites[IPVK_Last + 1] = {};
  auto Plan = [&](uint32_t Kind, uint32_t Site,
                  ArrayRef<InstrProfValueData> Values) {
    if (Site != NumSites[Kind]++ || Site >= Record.getNumValueSites(Kind))
      return false;
    ArrayRef<InstrProfValueData> Old = Record.getValueArrayForSite(Kind, Site);
    if (Old.size() > MaxValues)
      return false;
    MutableArrayRef<InstrProfValueData> Known = Sites.emplace_back(
        const_cast<InstrProfValueData *>(Old.data()), Old.size());

    // All unknown targets are listed as zero. A merge pairs up such repeats.
    uint32_t Used = 0;
    for (const InstrProfValueData &V : Values) {
      uint32_t Matches = 0;
      for (size_t I = 0; I != Known.size(); ++I)
        Matches |= uint32_t(Known[I].Value == V.Value) << I;
      if (!has_single_bit(Matches) || (Used & Matches))
        return false;
      Used |= Matches;
      uint64_t &Count = Known[countr_zero(Matches)].Count;
      bool Overflowed;
      NewCounts.emplace_back(
          &Count, SaturatingMultiplyAdd(V.Count, Weight, Count, &Overflowed));
      if (Overflowed)
        return false;
    }
    return true;
  };
  if (!allSites(Data, Plan))
    return false;
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
    if (NumSites[Kind] != Record.getNumValueSites(Kind))
      return false;

  for (auto [Count, NewCount] : NewCounts)
    *Count = NewCount;
  for (MutableArrayRef<InstrProfValueData> Site : Sites)
    sort(Site, [](const InstrProfValueData &L, const InstrProfValueData &R) {
      return std::tie(R.Count, L.Value) < std::tie(L.Count, R.Value);
    });
  return true;
}
