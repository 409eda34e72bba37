//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares a view of the value data in a raw or indexed profile.
/// Making one checks all of its bounds, and neither copies nor allocates.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_VALUEDATAVIEW_H
#define LLVM_PROFILEDATA_VALUEDATAVIEW_H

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

} // namespace llvm

#endif // LLVM_PROFILEDATA_VALUEDATAVIEW_H
