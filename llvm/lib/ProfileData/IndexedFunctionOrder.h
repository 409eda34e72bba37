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

/// Functions go into the on-disk hash table in the order of their names, and
/// come out in the order of their hashes. Neither is the order in memory, and a
/// large profile does not fit in any cache, so most of the time that writing
/// takes would be spent on cache misses. Both orders can be known ahead.
class IndexedFunctionOrder {
public:
  using Entry = StringMapEntry<InstrProfWriter::ProfilingData>;

  struct Function {
    const Entry *Data;
    /// The name's hash in the table.
    uint64_t Hash;
  };

  explicit IndexedFunctionOrder(ArrayRef<const Entry *> Entries);

  ArrayRef<Function> byName() const { return ByName; }

  /// To be called as each function comes out of the table, to prefetch others.
  void advance();

private:
  std::vector<Function> ByName;
  std::vector<const Entry *> ByBucket;
  size_t Position = 0;
};

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_INDEXEDFUNCTIONORDER_H
