//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/ValueDataView.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace support;

static Error malformed(const char *Cause) {
  return make_error<InstrProfError>(instrprof_error::malformed, Cause);
}

/// The size of the fields of a ValueProfRecord before the sizes of its sites.
static constexpr uint64_t SitesOffset =
    offsetof(ValueProfRecord, SiteCountArray);

static uint64_t getValuesOffset(uint64_t NumSites) {
  return alignTo<sizeof(uint64_t)>(SitesOffset + NumSites);
}

Error ValueDataView::parse(StringRef Bytes, endianness Endian) {
  auto Field = [&](size_t Offset) {
    return endian::read32(Bytes.data() + Offset, Endian);
  };
  *this = {};
  this->Endian = Endian;
  if (Bytes.size() < sizeof(ValueProfData))
    return make_error<InstrProfError>(instrprof_error::truncated);
  Size = Field(offsetof(ValueProfData, TotalSize));
  uint32_t NumKinds = Field(offsetof(ValueProfData, NumValueKinds));
  if (Size > Bytes.size())
    return make_error<InstrProfError>(instrprof_error::too_large);
  if (Size < sizeof(ValueProfData))
    return malformed("value profile data is too small");
  if (NumKinds > IPVK_Last + 1)
    return malformed("number of value profile kinds is invalid");
  if (Size % sizeof(uint64_t))
    return malformed("total size is not multiples of quardword");

  constexpr const char *Overrun =
      "value profile address is greater than total size";
  for (Bytes = Bytes.slice(sizeof(ValueProfData), Size); NumKinds; --NumKinds) {
    if (Bytes.size() < SitesOffset)
      return malformed(Overrun);
    uint32_t Kind = Field(offsetof(ValueProfRecord, Kind));
    uint32_t NumSites = Field(offsetof(ValueProfRecord, NumValueSites));
    if (Kind > IPVK_Last || !Sites[Kind].empty())
      return malformed("value kind is invalid");
    uint64_t End = getValuesOffset(NumSites);
    if (End > Bytes.size())
      return malformed(Overrun);
    Sites[Kind] = ArrayRef(Bytes.bytes_begin() + SitesOffset, NumSites);
    uint64_t NumValues = sum_of(Sites[Kind], uint64_t(0));
    End += NumValues * sizeof(InstrProfValueData);
    if (End > Bytes.size())
      return malformed(Overrun);
    HasValues |= NumValues != 0;
    Bytes = Bytes.drop_front(End);
  }
  return Error::success();
}

void ValueDataView::forEachSite(SiteVisitor Visit) const {
  InstrProfValueData Values[UINT8_MAX];
  for (auto [Kind, Sizes] : enumerate(Sites)) {
    if (Sizes.empty())
      continue;
    const uint8_t *Next =
        Sizes.data() - SitesOffset + getValuesOffset(Sizes.size());
    for (auto [Site, Size] : enumerate(Sizes)) {
      for (InstrProfValueData &V : MutableArrayRef(Values, Size)) {
        V.Value = endian::readNext<uint64_t>(Next, Endian);
        V.Count = endian::readNext<uint64_t>(Next, Endian);
      }
      Visit(Kind, Site, ArrayRef(Values, Size));
    }
  }
}

void ValueDataView::copyTo(InstrProfRecord &Record,
                           InstrProfSymtab *Symtab) const {
  Record.clearValueData();
  if (Size <= sizeof(ValueProfData))
    return;
  for (auto [Kind, Sizes] : enumerate(Sites))
    Record.reserveSites(Kind, Sizes.size());
  forEachSite(
      [&](uint32_t Kind, uint32_t Site, ArrayRef<InstrProfValueData> Values) {
        Record.addValueData(Kind, Site, Values, Symtab);
      });
}
