//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares a view of a function's record in an indexed profile.
/// Making one checks all of its bounds, and neither copies nor allocates.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_INDEXEDRECORDVIEW_H
#define LLVM_PROFILEDATA_INDEXEDRECORDVIEW_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/ProfileData/ValueDataView.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"
#include <cstdint>

namespace llvm {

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

#endif // LLVM_PROFILEDATA_INDEXEDRECORDVIEW_H
