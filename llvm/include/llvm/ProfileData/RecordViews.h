//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares views of the parts of a binary instrumentation profile.
/// Making a view checks all of its bounds, and neither copies nor allocates.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_RECORDVIEWS_H
#define LLVM_PROFILEDATA_RECORDVIEWS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"
#include <cstdint>

namespace llvm {

/// A serialized ValueProfData.
class ValueDataView {
public:
  using SiteVisitor = function_ref<void(uint32_t Kind, uint32_t Site,
                                        ArrayRef<InstrProfValueData> Values)>;

  /// Views the data at the start of \p Bytes.
  LLVM_ABI Error parse(StringRef Bytes, endianness Endian);

  uint32_t getSize() const { return Size; }
  bool hasValues() const { return HasValues; }
  uint32_t getNumSites(uint32_t Kind) const { return Sites[Kind].size(); }

  LLVM_ABI void forEachSite(SiteVisitor Visit) const;

  /// Replaces the value data of \p Record. With \p Symtab, addresses become the
  /// hashes of names.
  LLVM_ABI void copyTo(InstrProfRecord &Record, InstrProfSymtab *Symtab) const;

private:
  /// For each kind, the number of values of each site. The values follow.
  ArrayRef<uint8_t> Sites[IPVK_Last + 1];
  endianness Endian = endianness::little;
  uint32_t Size = 0;
  bool HasValues = false;
};

/// A record of an indexed profile.
class IndexedRecordView {
public:
  /// Views the record at the start of \p Bytes, which are the rest of an entry
  /// of the hash table, and removes it from them.
  LLVM_ABI Error consume(StringRef &Bytes, uint64_t Version,
                         endianness ValueEndian = endianness::little);

  uint64_t getHash() const { return Hash; }
  ArrayRef<support::ulittle64_t> getCounts() const { return Counts; }
  /// Each word holds one byte.
  ArrayRef<support::ulittle64_t> getBitmap() const { return Bitmap; }
  const ValueDataView &getValues() const { return Values; }

  /// Overwrites \p Record, and reuses its memory for the counts.
  LLVM_ABI void copyTo(InstrProfRecord &Record) const;

private:
  uint64_t Hash = 0;
  ArrayRef<support::ulittle64_t> Counts, Bitmap;
  ValueDataView Values;
};

} // namespace llvm

#endif // LLVM_PROFILEDATA_RECORDVIEWS_H
