//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file writes raw profiles as the profile runtime would, for any target.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_UNITTESTS_PROFILEDATA_RAWPROFILEBUILDER_H
#define LLVM_UNITTESTS_PROFILEDATA_RAWPROFILEBUILDER_H

#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/raw_ostream.h"
#include <string>
#include <vector>

namespace llvm {

struct RawProfileBuilder {
  struct Function {
    std::string Name;
    uint64_t Hash = 0;
    /// Each counter as it is stored, including any timestamp, and the bitmap
    /// and the value data, which has addresses and not hashes.
    InstrProfRecord Record;
    uint64_t Address = 0;
  };
  struct VTable {
    std::string Name;
    uint64_t Address = 0;
    uint32_t Size = 0;
  };

  bool Is64Bit = true;
  endianness Endian = endianness::little;
  uint64_t Variant = VARIANT_MASK_IR_PROF;
  uint64_t BinaryId = 0;
  std::vector<Function> Functions;
  std::vector<VTable> VTables;

  std::string build() const {
    return Is64Bit ? build<uint64_t>() : build<uint32_t>();
  }

private:
  template <class T> void put(std::string &Out, T Value) const {
    raw_string_ostream OS(Out);
    support::endian::write(OS, Value, Endian);
  }

  static std::string padded(std::string Text) {
    Text.resize(alignTo(Text.size(), 8));
    return Text;
  }

  template <class RangeT> static std::string encodeNames(const RangeT &Range) {
    std::vector<std::string> Names;
    for (const auto &Named : Range)
      Names.push_back(Named.Name);
    std::string Encoded;
    if (!Names.empty())
      cantFail(collectGlobalObjectNameStrings(Names, false, Encoded));
    return Encoded;
  }

  template <class IntPtrT> std::string build() const {
    // As if the counters and bitmaps were at these distances from the data.
    const uint64_t CountersDelta = 1 << 20, BitmapDelta = 1 << 21;
    const bool ByteCounters = Variant & VARIANT_MASK_BYTE_COVERAGE;

    std::string Data, Counters, Bitmap, Values, Tables, Id;
    for (const Function &F : Functions) {
      uint64_t Here = Data.size();
      put<uint64_t>(Data, IndexedInstrProf::ComputeHash(F.Name));
      put<uint64_t>(Data, F.Hash);
      put<IntPtrT>(Data, CountersDelta + Counters.size() - Here);
      put<IntPtrT>(Data, BitmapDelta + Bitmap.size() - Here);
      put<IntPtrT>(Data, F.Address);
      // The pointer to the value nodes differs between runs.
      put<IntPtrT>(Data, F.Address * 3);
      put<uint32_t>(Data, F.Record.Counts.size());
      for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
        put<uint16_t>(Data, F.Record.getNumValueSites(Kind));
      Data.resize(alignTo(Data.size(), 4));
      put<uint32_t>(Data, F.Record.BitmapBytes.size());
      Data = padded(std::move(Data));

      for (uint64_t Count : F.Record.Counts)
        ByteCounters ? put<uint8_t>(Counters, Count) : put(Counters, Count);
      // Timestamps are aligned.
      if (Variant & VARIANT_MASK_TEMPORAL_PROF)
        Counters = padded(std::move(Counters));
      Bitmap.append(F.Record.BitmapBytes.begin(), F.Record.BitmapBytes.end());
      if (F.Record.getNumValueKinds()) {
        auto Serialized = ValueProfData::serializeFrom(F.Record);
        uint32_t Size = Serialized->getSize();
        Serialized->swapBytesFromHost(Endian);
        Values.append(reinterpret_cast<const char *>(Serialized.get()), Size);
      }
    }
    for (const VTable &V : VTables) {
      put<uint64_t>(Tables, IndexedInstrProf::ComputeHash(V.Name));
      put<IntPtrT>(Tables, V.Address);
      put<uint32_t>(Tables, V.Size);
      Tables = padded(std::move(Tables));
    }
    if (BinaryId) {
      put<uint64_t>(Id, sizeof(BinaryId));
      put<uint64_t>(Id, BinaryId);
    }
    std::string Names = encodeNames(Functions);
    std::string VTableNames = encodeNames(VTables);

    std::string Header;
    for (uint64_t Field : std::initializer_list<uint64_t>{
             RawInstrProf::getMagic<IntPtrT>(), RawInstrProf::Version | Variant,
             Id.size(), Functions.size(), 0,
             Counters.size() / (ByteCounters ? 1 : sizeof(uint64_t)),
             offsetToAlignment(Counters.size(), Align(8)), Bitmap.size(),
             offsetToAlignment(Bitmap.size(), Align(8)), Names.size(),
             CountersDelta, BitmapDelta, 0, VTables.size(), VTableNames.size(),
             IPVK_Last})
      put(Header, Field);
    return Header + Id + Data + padded(Counters) + padded(Bitmap) +
           padded(Names) + Tables + padded(VTableNames) + Values;
  }
};

} // namespace llvm

#endif // LLVM_UNITTESTS_PROFILEDATA_RAWPROFILEBUILDER_H
