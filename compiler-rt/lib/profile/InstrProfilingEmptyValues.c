//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Note: This must remain compatible with freestanding compilation, like the
// buffer API that uses it.

#include "InstrProfiling.h"
#include "InstrProfilingInternal.h"

#define INSTR_PROF_VALUE_PROF_DATA
#include "profile/InstrProfData.inc"

static int writeZeros(ProfDataWriter *Writer, uint32_t Size) {
  // The buffer writer would skip padding, and leave what was there.
  const uint64_t Zero = 0;
  for (; Size; Size -= sizeof(Zero)) {
    ProfDataIOVec Vec = {&Zero, sizeof(Zero), 1, 0};
    if (Writer->Write(Writer, &Vec, 1))
      return -1;
  }
  return 0;
}

static int writePair(ProfDataWriter *Writer, uint32_t First, uint32_t Second) {
  const uint32_t Pair[] = {First, Second};
  ProfDataIOVec Vec = {Pair, sizeof(Pair), 1, 0};
  return Writer->Write(Writer, &Vec, 1) ? -1 : 0;
}

static uint32_t getSiteArraySize(uint32_t NumSites) {
  return NumSites + __llvm_profile_get_num_padding_bytes(NumSites);
}

static ValueProfData getEmptyHeader(const __llvm_profile_data *Data) {
  ValueProfData Header = {0, 0};
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    if (!Data->NumValueSites[Kind])
      continue;
    ++Header.NumValueKinds;
    Header.TotalSize += offsetof(ValueProfRecord, SiteCountArray) +
                        getSiteArraySize(Data->NumValueSites[Kind]);
  }
  if (Header.NumValueKinds)
    Header.TotalSize += sizeof(Header);
  return Header;
}

COMPILER_RT_VISIBILITY uint64_t lprofGetEmptyValuesSize(
    const __llvm_profile_data *Begin, const __llvm_profile_data *End) {
  uint64_t Size = 0;
  for (const __llvm_profile_data *Data = Begin; Data < End; ++Data)
    Size += getEmptyHeader(Data).TotalSize;
  return Size;
}

COMPILER_RT_VISIBILITY int
lprofWriteEmptyValues(ProfDataWriter *Writer, const __llvm_profile_data *Begin,
                      const __llvm_profile_data *End) {
  for (const __llvm_profile_data *Data = Begin; Data < End; ++Data) {
    ValueProfData Header = getEmptyHeader(Data);
    if (!Header.NumValueKinds)
      continue;
    if (writePair(Writer, Header.TotalSize, Header.NumValueKinds))
      return -1;
    for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
      uint32_t NumSites = Data->NumValueSites[Kind];
      if (NumSites && (writePair(Writer, Kind, NumSites) ||
                       writeZeros(Writer, getSiteArraySize(NumSites))))
        return -1;
    }
  }
  return 0;
}
