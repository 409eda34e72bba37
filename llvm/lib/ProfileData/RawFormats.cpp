//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RawFormats.h"
#include "llvm/Support/Endian.h"
#include <cstring>

using namespace llvm;
using namespace RawInstrProf;

static_assert(RawInstrProf::Version == 10,
              "describe the previous format in this file");

std::string RawInstrProf::describeReleases(uint64_t FormatVersion) {
  if (FormatVersion > RawInstrProf::Version)
    return FormatVersion == 11 ? "LLVM 23" : "LLVM 23 or later";
  if (FormatVersion >= 6)
    return "LLVM 13";
  return FormatVersion == 5 ? "LLVM 10, 11 or 12" : "LLVM 9 or earlier";
}

namespace {
template <class IntPtrT> struct alignas(8) RecordV8 {
  uint64_t NameRef, FuncHash;
  IntPtrT CounterPtr, FunctionPointer, Values;
  uint32_t NumCounters;
  uint16_t NumValueSites[2];
  static constexpr IntPtrT BitmapPtr = 0;
  static constexpr uint32_t NumBitmapBytes = 0;
};

template <class IntPtrT> struct alignas(8) RecordV9 {
  uint64_t NameRef, FuncHash;
  IntPtrT CounterPtr, BitmapPtr, FunctionPointer, Values;
  uint32_t NumCounters;
  uint16_t NumValueSites[2];
  uint32_t NumBitmapBytes;
};
} // namespace

/// Whether the field at \p Offset in the present header is in an earlier one.
static bool hasField(size_t Offset, uint64_t FormatVersion) {
  switch (Offset) {
  case offsetof(Header, NumBitmapBytes):
  case offsetof(Header, PaddingBytesAfterBitmapBytes):
  case offsetof(Header, BitmapDelta):
    return FormatVersion >= 9;
  case offsetof(Header, NumVTables):
  case offsetof(Header, VNamesSize):
    return FormatVersion >= 10;
  default:
    return true;
  }
}

uint64_t RawInstrProf::getHeaderSize(uint64_t FormatVersion) {
  uint64_t Size = 0;
  for (size_t Offset = 0; Offset != sizeof(Header); Offset += sizeof(uint64_t))
    Size += hasField(Offset, FormatVersion) ? sizeof(uint64_t) : 0;
  return Size;
}

Header RawInstrProf::upgradeHeader(const char *Bytes, uint64_t FormatVersion) {
  auto Next = [&](size_t Offset) -> uint64_t {
    if (!hasField(Offset, FormatVersion))
      return 0;
    return support::endian::readNext<uint64_t>(Bytes, endianness::native);
  };
  return {
#define INSTR_PROF_RAW_HEADER(Type, Name, Init) Next(offsetof(Header, Name)),
#include "llvm/ProfileData/InstrProfData.inc"
  };
}

template <class IntPtrT>
uint64_t RawInstrProf::getRecordSize(uint64_t FormatVersion) {
  return FormatVersion == 8   ? sizeof(RecordV8<IntPtrT>)
         : FormatVersion == 9 ? sizeof(RecordV9<IntPtrT>)
                              : sizeof(ProfileData<IntPtrT>);
}

template <class IntPtrT, class RecordT>
static std::vector<ProfileData<IntPtrT>> upgrade(const char *Bytes,
                                                 uint64_t Count) {
  std::vector<ProfileData<IntPtrT>> Records;
  Records.reserve(Count);
  for (const RecordT &R :
       ArrayRef(reinterpret_cast<const RecordT *>(Bytes), Count))
    Records.push_back({R.NameRef,
                       R.FuncHash,
                       R.CounterPtr,
                       R.BitmapPtr,
                       R.FunctionPointer,
                       R.Values,
                       R.NumCounters,
                       {R.NumValueSites[0], R.NumValueSites[1], 0},
                       R.NumBitmapBytes});
  return Records;
}

template <class IntPtrT>
std::vector<ProfileData<IntPtrT>>
RawInstrProf::upgradeRecords(const char *Bytes, uint64_t Count,
                             uint64_t FormatVersion) {
  return FormatVersion == 8 ? upgrade<IntPtrT, RecordV8<IntPtrT>>(Bytes, Count)
                            : upgrade<IntPtrT, RecordV9<IntPtrT>>(Bytes, Count);
}

template uint64_t RawInstrProf::getRecordSize<uint32_t>(uint64_t);
template uint64_t RawInstrProf::getRecordSize<uint64_t>(uint64_t);
template std::vector<ProfileData<uint32_t>>
RawInstrProf::upgradeRecords(const char *, uint64_t, uint64_t);
template std::vector<ProfileData<uint64_t>>
RawInstrProf::upgradeRecords(const char *, uint64_t, uint64_t);
