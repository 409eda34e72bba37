//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares IndexedFunctionOrder, which takes InstrProfWriter through
/// its functions without waiting for memory at each one.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_INDEXEDFUNCTIONORDER_H
#define LLVM_LIB_PROFILEDATA_INDEXEDFUNCTIONORDER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include <cstdint>
#include <vector>

namespace llvm {

/// The on-disk hash table is as if functions went into it in the order of their
/// names, and they come out in the order of their buckets. A large profile fits
/// in no cache, so sorting the names and then walking the buckets would be most
/// of the time that writing takes.
///
/// But the order of insertion shows only within a bucket, whose chain is
/// reversed each time that the table grows. So it is enough to know between
/// which growths a name comes, and to insert those of each such stage bucket by
/// bucket. Any order would give a valid table.
class IndexedFunctionOrder {
public:
  using Entry = StringMapEntry<InstrProfWriter::ProfilingData>;

  struct Function {
    Entry *Data;
    /// The name's hash in the table.
    uint64_t Hash;
  };

  explicit IndexedFunctionOrder(ArrayRef<Entry *> Entries);

  ArrayRef<Function> toInsert() const { return ToInsert; }

  /// To be called as each function comes out of the table, to prefetch others.
  void advance();

private:
  std::vector<Function> ToInsert;
  std::vector<const Entry *> ByBucket;
  size_t Position = 0;
};

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_INDEXEDFUNCTIONORDER_H
