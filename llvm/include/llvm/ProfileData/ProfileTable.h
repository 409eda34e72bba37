//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares ProfileTable, which reads a hash table of an indexed
/// profile without trusting it.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_PROFILETABLE_H
#define LLVM_PROFILEDATA_PROFILETABLE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <optional>

namespace llvm {

/// A table that OnDiskChainedHashTableGenerator has written, with 64-bit hashes
/// and offsets. Bounds are checked as entries are read, so a lookup touches one
/// bucket and nothing else.
class ProfileTable {
public:
  struct Entry {
    uint64_t Hash;
    StringRef Key;
    StringRef Data;
  };

  /// A place in the sequence of all entries.
  struct Position {
    uint64_t Offset = 0;
    uint64_t LeftInBucket = 0;
    uint64_t LeftInTable = 0;
  };

  /// An empty table.
  ProfileTable() = default;

  /// The entries start at the offset \p Begin in \p File, and are followed by
  /// the buckets. If \p KeySize is given, entries do not store it.
  LLVM_ABI static Expected<ProfileTable>
  create(StringRef File, uint64_t Begin, uint64_t BucketsOffset,
         std::optional<uint64_t> KeySize = std::nullopt);

  uint64_t size() const { return NumEntries; }
  Position begin() const { return {Begin, 0, NumEntries}; }

  /// Reads the entry at \p At, which must not be the end, and advances \p At.
  LLVM_ABI Expected<Entry> read(Position &At) const;

  LLVM_ABI Error forEach(function_ref<Error(const Entry &)> Fn) const;

  /// Returns the data of \p Key, if it is there.
  LLVM_ABI Expected<std::optional<StringRef>> find(uint64_t Hash,
                                                   StringRef Key) const;
  /// Likewise for a key that is its own hash.
  LLVM_ABI Expected<std::optional<StringRef>> find(uint64_t Key) const;

private:
  /// The file up to the end of the entries.
  StringRef Entries;
  const char *Buckets = nullptr;
  uint64_t Begin = 0, NumBuckets = 0, NumEntries = 0;
  std::optional<uint64_t> KeySize;
};

/// Returns true if \p Buffer has \p Count items of \p Size bytes at \p Offset.
inline bool hasRoomFor(StringRef Buffer, uint64_t Offset, uint64_t Count,
                       uint64_t Size = 1) {
  return Offset <= Buffer.size() && Count <= (Buffer.size() - Offset) / Size;
}

} // namespace llvm

#endif // LLVM_PROFILEDATA_PROFILETABLE_H
