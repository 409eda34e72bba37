//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// See compiler-rt's memprof_rawprofile.cpp for the format.
///
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/RawMemProfRun.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using namespace memprof;
using namespace support;

using StackMap = DenseMap<uint64_t, ArrayRef<ulittle64_t>>;

static constexpr uint64_t Word = sizeof(uint64_t);

static Error malformed(const Twine &Cause) {
  return make_error<InstrProfError>(instrprof_error::malformed,
                                    "memprof " + Cause);
}

/// Calls \p Read for each entry of the section at \p Offset, which starts with
/// their number. \p Read returns false for one that cannot be right.
static Error readSection(const DataExtractor &In, uint64_t Offset,
                         StringRef Name,
                         function_ref<bool(DataExtractor::Cursor &)> Read) {
  DataExtractor::Cursor At(Offset);
  bool IsValid = Offset >= sizeof(Header);
  for (uint64_t Left = In.getU64(At); At && IsValid && Left; --Left)
    IsValid = Read(At);
  if (errorToBool(At.takeError()))
    return malformed(Name + " section runs past the end of the profile");
  return IsValid ? Error::success() : malformed(Name + " section is damaged");
}

static uint64_t getHistogramWidth(uint64_t Version) {
  return Version >= 5 ? sizeof(uint16_t) : Word;
}

uint64_t RawMemProfRun::getHistogramCount(const Context &C,
                                          size_t Index) const {
  uint64_t Width = getHistogramWidth(Version);
  const char *Count = C.Histogram.data() + Index * Width;
  return Width == Word ? endian::read64le(Count)
                       : decodeHistogramCount(endian::read16le(Count));
}

static MemInfoBlock readInfo(DataExtractor &In, DataExtractor::Cursor &At,
                             uint64_t Version) {
  // The last field is a 64-bit pointer that means nothing here. Version 3 has
  // neither it nor the one before.
  constexpr size_t SizeInV3 = MEMPROF_V3_MIB_SIZE;
  char Bytes[SizeInV3 + sizeof(uint32_t) + Word] = {};
  copy(In.getBytes(At, Version == 3 ? SizeInV3 : sizeof(Bytes)), Bytes);
  const char *Field = Bytes;
  MemInfoBlock Info;
#define MIBEntryDef(NameTag, Name, Type)                                       \
  Info.Name = endian::readNext<Type, endianness::little>(Field);
#include "llvm/ProfileData/MIBEntryDef.inc"
#undef MIBEntryDef
  Info.AccessHistogram = 0;
  return Info;
}

/// Parses the run at the start of \p File, and removes it.
static Error parseRun(StringRef &File, RawMemProfRun &Run) {
  if (File.size() < sizeof(Header))
    return make_error<InstrProfError>(instrprof_error::truncated);
  auto Field = [&](size_t At) { return endian::read64le(File.data() + At); };
  if (Field(offsetof(Header, Magic)) != MEMPROF_RAW_MAGIC_64)
    return make_error<InstrProfError>(instrprof_error::bad_magic);
  Run.Version = Field(offsetof(Header, Version));
  if (!is_contained(MEMPROF_RAW_SUPPORTED_VERSIONS, Run.Version))
    return make_error<InstrProfError>(instrprof_error::unsupported_version);
  uint64_t Size = Field(offsetof(Header, TotalSize));
  if (Size > File.size())
    return make_error<InstrProfError>(instrprof_error::truncated);
  DataExtractor In(File.take_front(Size), /*IsLittleEndian=*/true, Word);

  auto ReadSegment = [&](DataExtractor::Cursor &At) {
    SegmentEntry &Segment = Run.Segments.emplace_back(0, 0, 0);
    Segment.Start = In.getU64(At);
    Segment.End = In.getU64(At);
    Segment.Offset = In.getU64(At);
    uint64_t IdSize = In.getU64(At);
    copy(In.getBytes(At, MEMPROF_BUILDID_MAX_SIZE), Segment.BuildId);
    Segment.BuildIdSize = std::min<uint64_t>(IdSize, MEMPROF_BUILDID_MAX_SIZE);
    return Segment.BuildIdSize == IdSize && Segment.Start <= Segment.End &&
           Segment.Offset <= Segment.Start;
  };
  if (Error E = readSection(In, Field(offsetof(Header, SegmentOffset)),
                            "segment", ReadSegment))
    return E;

  // The runtime's IDs have 32 bits.
  StackMap Stacks;
  auto ReadStack = [&](DataExtractor::Cursor &At) {
    uint64_t Id = In.getU64(At);
    uint64_t NumFrames = std::min(In.getU64(At), Size);
    StringRef Bytes = In.getBytes(At, NumFrames * Word);
    ArrayRef Stack(reinterpret_cast<const ulittle64_t *>(Bytes.data()),
                   Bytes.size() / Word);
    return isUInt<32>(Id) && Stacks.try_emplace(Id, Stack).second;
  };
  if (Error E = readSection(In, Field(offsetof(Header, StackOffset)), "stack",
                            ReadStack))
    return E;

  Run.Contexts.reserve(Stacks.size());
  auto ReadContext = [&](DataExtractor::Cursor &At) {
    uint64_t Id = In.getU64(At);
    MemInfoBlock Info = readInfo(In, At, Run.Version);
    StringRef Histogram = In.getBytes(At, Info.AccessHistogramSize *
                                              getHistogramWidth(Run.Version));
    auto It = isUInt<32>(Id) ? Stacks.find(Id) : Stacks.end();
    if (It == Stacks.end())
      return false;
    Run.Contexts.push_back({Info, It->second, Histogram});
    Stacks.erase(It);
    return true;
  };
  if (Error E = readSection(In, Field(offsetof(Header, MIBOffset)),
                            "allocation", ReadContext))
    return E;
  if (!Stacks.empty())
    return malformed("allocation section is incomplete");
  File = File.drop_front(Size);
  return Error::success();
}

Expected<std::vector<RawMemProfRun>> RawMemProfRun::parse(StringRef File) {
  std::vector<RawMemProfRun> Runs;
  do {
    if (Error E = parseRun(File, Runs.emplace_back()))
      return E;
  } while (!File.empty());
  return Runs;
}

std::string memprof::getBuildIdString(ArrayRef<uint8_t> Id) {
  return Id.empty() ? "<None>" : toHex(Id, /*LowerCase=*/true);
}
