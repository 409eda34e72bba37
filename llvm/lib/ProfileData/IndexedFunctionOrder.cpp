//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IndexedFunctionOrder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Endian.h"
#include <numeric>

using namespace llvm;

/// How many functions ahead to prefetch.
static constexpr size_t Lookahead = 8;

static void prefetch(const void *Start, size_t Size) {
  constexpr size_t CacheLine = 64;
  for (size_t Offset = 0; Offset < Size; Offset += CacheLine)
    LLVM_PREFETCH(static_cast<const char *>(Start) + Offset, 0, 3);
}

namespace {
struct SortItem {
  IndexedFunctionOrder::Function Function;
  size_t NameSize;
  /// The bytes of the name that are being compared.
  uint64_t Key;

  StringRef getName() const { return {Function.Data->getKeyData(), NameSize}; }
};
} // namespace

/// Sorts by name, eight bytes at a time. Mangled names have long common
/// prefixes, which this reads once and not in each comparison.
static void sortByName(MutableArrayRef<SortItem> All) {
  constexpr size_t Step = sizeof(SortItem::Key);
  // Each range has names that are equal up to an offset, if padded with zeros.
  std::vector<std::pair<MutableArrayRef<SortItem>, size_t>> Ranges = {{All, 0}};
  while (!Ranges.empty()) {
    auto [Range, Offset] = Ranges.back();
    Ranges.pop_back();

    bool Ended = true;
    for (auto [I, Item] : enumerate(Range)) {
      if (I + Lookahead < Range.size())
        prefetch(Range[I + Lookahead].getName().substr(Offset).data(), 1);
      char Bytes[Step] = {};
      copy(Item.getName().substr(Offset, Step), Bytes);
      Item.Key = support::endian::read64be(Bytes);
      Ended &= Item.NameSize <= Offset;
    }
    if (Ended)
      for (SortItem &Item : Range)
        Item.Key = Item.NameSize;
    sort(Range,
         [](const SortItem &L, const SortItem &R) { return L.Key < R.Key; });

    while (!Range.empty()) {
      uint64_t Key = Range.front().Key;
      MutableArrayRef<SortItem> Equal = Range.take_while(
          [&](const SortItem &Item) { return Item.Key == Key; });
      if (Equal.size() > 1)
        Ranges.emplace_back(Equal, Offset + Step);
      Range = Range.drop_front(Equal.size());
    }
  }
}

IndexedFunctionOrder::IndexedFunctionOrder(ArrayRef<const Entry *> Entries)
    : ByBucket(Entries.size()) {
  std::vector<SortItem> Items;
  Items.reserve(Entries.size());
  for (auto [I, E] : enumerate(Entries)) {
    if (I + Lookahead < Entries.size()) {
      prefetch(Entries[I + Lookahead], 1);
      prefetch(&Entries[I + Lookahead]->second.NameHash, 128);
    }
    uint64_t Hash = E->second.NameHash;
    if (!Hash)
      Hash = IndexedInstrProf::ComputeHash(E->getKey());
    Items.push_back({{E, Hash}, E->getKeyLength(), 0});
  }
  sortByName(Items);
  ByName.reserve(Items.size());
  for (const SortItem &Item : Items)
    ByName.push_back(Item.Function);

  // As OnDiskChainedHashTableGenerator has it. Only speed depends on that.
  const size_t NumBuckets = bit_ceil(Entries.size() * 4 / 3 + 1);
  std::vector<uint32_t> Ends(NumBuckets);
  for (const Function &F : ByName)
    ++Ends[F.Hash & (NumBuckets - 1)];
  std::partial_sum(Ends.begin(), Ends.end(), Ends.begin());
  for (const Function &F : ByName)
    ByBucket[--Ends[F.Hash & (NumBuckets - 1)]] = F.Data;
}

void IndexedFunctionOrder::advance() {
  ++Position;
  if (Position + 2 * Lookahead >= ByBucket.size())
    return;
  prefetch(ByBucket[Position + 2 * Lookahead], sizeof(Entry) + 192);
  for (const auto &[Hash, Record] : ByBucket[Position + Lookahead]->second)
    prefetch(Record.Counts.data(), Record.Counts.size() * sizeof(uint64_t));
}
