//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/ProfileTable.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace support::endian;

static constexpr uint64_t Word = sizeof(uint64_t);

static Error malformed(StringRef Cause) {
  return make_error<InstrProfError>(instrprof_error::malformed,
                                    "hash table " + Cause);
}

Expected<ProfileTable> ProfileTable::create(StringRef File, uint64_t Begin,
                                            uint64_t BucketsOffset,
                                            std::optional<uint64_t> KeySize) {
  if (Begin > BucketsOffset || !hasRoomFor(File, BucketsOffset, 2, Word))
    return malformed("is outside the file");
  ProfileTable Table;
  Table.Entries = File.take_front(BucketsOffset);
  Table.Begin = Begin;
  Table.KeySize = KeySize;
  Table.NumBuckets = read64le(File.data() + BucketsOffset);
  Table.NumEntries = read64le(File.data() + BucketsOffset + Word);
  Table.Buckets = File.data() + BucketsOffset + 2 * Word;
  if (!isPowerOf2_64(Table.NumBuckets) ||
      !hasRoomFor(File, BucketsOffset + 2 * Word, Table.NumBuckets, Word) ||
      !hasRoomFor(Table.Entries, Begin, Table.NumEntries, 2 * Word))
    return malformed("has an impossible size");
  if (!Table.NumEntries && BucketsOffset - Begin >= Word)
    return malformed("has more entries than it says");
  return Table;
}

Expected<ProfileTable::Entry> ProfileTable::read(Position &At) const {
  if (!At.LeftInBucket && hasRoomFor(Entries, At.Offset, sizeof(uint16_t))) {
    At.LeftInBucket = read16le(Entries.data() + At.Offset);
    At.Offset += sizeof(uint16_t);
  }
  // The hash, and the sizes of the key and the data.
  uint64_t HeaderSize = (KeySize ? 2 : 3) * Word;
  if (!At.LeftInBucket || !hasRoomFor(Entries, At.Offset, HeaderSize))
    return malformed("has a damaged bucket");
  const char *Header = Entries.data() + At.Offset;
  uint64_t Key = KeySize ? *KeySize : read64le(Header + Word);
  uint64_t Data = read64le(Header + HeaderSize - Word);
  StringRef Rest = Entries.drop_front(At.Offset + HeaderSize);
  if (!hasRoomFor(Rest, Key, Data))
    return malformed("has an entry that runs past its end");
  At.Offset += HeaderSize + Key + Data;
  --At.LeftInBucket;
  if (!--At.LeftInTable && Entries.size() - At.Offset >= Word)
    return malformed("has more entries than it says");
  return Entry{read64le(Header), Rest.take_front(Key), Rest.substr(Key, Data)};
}

Error ProfileTable::forEach(function_ref<Error(const Entry &)> Fn) const {
  for (Position At = begin(); At.LeftInTable;) {
    Expected<Entry> Next = read(At);
    if (!Next)
      return Next.takeError();
    if (Error E = Fn(*Next))
      return E;
  }
  return Error::success();
}

Expected<std::optional<StringRef>> ProfileTable::find(uint64_t Hash,
                                                      StringRef Key) const {
  uint64_t Mask = NumBuckets - 1;
  Position At = {NumBuckets ? read64le(Buckets + (Hash & Mask) * Word) : 0};
  if (!At.Offset)
    return std::nullopt;
  do {
    Expected<Entry> Next = read(At);
    if (!Next)
      return Next.takeError();
    if ((Next->Hash ^ Hash) & Mask)
      return malformed("has an entry in the wrong bucket");
    if (Next->Hash == Hash && Next->Key == Key)
      return Next->Data;
  } while (At.LeftInBucket);
  return std::nullopt;
}

Expected<std::optional<StringRef>> ProfileTable::find(uint64_t Key) const {
  char Bytes[Word];
  write64le(Bytes, Key);
  return find(Key, StringRef(Bytes, Word));
}
