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
#include <array>
#include <numeric>

using namespace llvm;

/// How many functions ahead to prefetch.
static constexpr size_t Lookahead = 8;

static void prefetch(const void *Start, size_t Size) {
  constexpr size_t CacheLine = 64;
  for (size_t Offset = 0; Offset < Size; Offset += CacheLine)
    LLVM_PREFETCH(static_cast<const char *>(Start) + Offset, 0, 3);
}

/// The buckets that OnDiskChainedHashTableGenerator has once it has been given
/// \p NumEntries: it doubles them when they are three quarters as many.
static size_t getNumBuckets(size_t NumEntries) {
  return std::max<size_t>(64, bit_ceil(NumEntries * 4 / 3 + 1));
}

namespace {
struct SortItem {
  IndexedFunctionOrder::Function Function;
  /// The bytes of the name that are being compared, and then its stage.
  uint64_t Key;

  StringRef getName() const { return Function.Data->getKey(); }
};
} // namespace

static void setKey(SortItem &Item, size_t Offset) {
  char Bytes[sizeof(Item.Key)] = {};
  copy(Item.getName().substr(Offset, sizeof(Bytes)), Bytes);
  Item.Key = support::endian::read64be(Bytes);
}

/// Moves each item into the stage that it would be in if they were sorted by
/// name. Keys must be set for offset zero. Mangled names have long common
/// prefixes, which this reads once and not in each comparison.
static void partitionByName(MutableArrayRef<SortItem> All) {
  // Each range has names that are equal up to an offset, if padded with zeros.
  std::vector<std::pair<MutableArrayRef<SortItem>, size_t>> Ranges;
  auto Schedule = [&](SortItem *Begin, SortItem *End, size_t Offset) {
    if (End - Begin > 1 && getNumBuckets(Begin - All.begin() + 1) !=
                               getNumBuckets(End - All.begin()))
      Ranges.emplace_back(MutableArrayRef(Begin, End), Offset);
  };
  Schedule(All.begin(), All.end(), 0);
  while (!Ranges.empty()) {
    auto [Range, Offset] = Ranges.back();
    Ranges.pop_back();
    uint64_t Pivot = Range[Range.size() / 2].Key;
    SortItem *Equal =
        partition(Range, [&](const SortItem &I) { return I.Key < Pivot; });
    SortItem *Greater = std::partition(
        Equal, Range.end(), [&](const SortItem &I) { return I.Key == Pivot; });
    Schedule(Range.begin(), Equal, Offset);
    Schedule(Greater, Range.end(), Offset);

    size_t Before = Ranges.size();
    Offset += sizeof(Pivot);
    Schedule(Equal, Greater, Offset);
    if (Ranges.size() == Before)
      continue;
    bool Ended = true;
    for (SortItem *Item = Equal; Item != Greater; ++Item) {
      if (Item + Lookahead < Greater)
        prefetch(Item[Lookahead].Function.Data,
                 sizeof(*Item->Function.Data) + 64);
      setKey(*Item, Offset);
      Ended &= Item->getName().size() <= Offset;
    }
    if (Ended)
      for (SortItem &Item : Ranges.back().first)
        Item.Key = Item.getName().size();
  }
}

IndexedFunctionOrder::IndexedFunctionOrder(ArrayRef<Entry *> Entries)
    : ToInsert(Entries.size()) {
  std::vector<SortItem> Items;
  Items.reserve(Entries.size());
  for (auto [I, E] : enumerate(Entries)) {
    if (I + Lookahead < Entries.size())
      prefetch(Entries[I + Lookahead], sizeof(Entry) + 64);
    uint64_t Hash = E->second.NameHash;
    if (!Hash)
      Hash = IndexedInstrProf::ComputeHash(E->getKey());
    setKey(Items.emplace_back(SortItem{{E, Hash}, 0}), 0);
  }
  partitionByName(Items);

  // Sort by bucket, and then deal out to the stages.
  const size_t Mask = getNumBuckets(Items.size()) - 1;
  std::vector<uint32_t> Ends(Mask + 1);
  for (const SortItem &Item : Items)
    ++Ends[Item.Function.Hash & Mask];
  std::partial_sum(Ends.begin(), Ends.end(), Ends.begin());
  std::vector<SortItem> Sorted(Items.size());
  std::array<size_t, 64> StageStarts;
  for (size_t I = Items.size(); I--;) {
    Items[I].Key = countr_zero(getNumBuckets(I + 1));
    StageStarts[Items[I].Key] = I;
    Sorted[--Ends[Items[I].Function.Hash & Mask]] = Items[I];
  }

  ByBucket.reserve(Items.size());
  for (MutableArrayRef<SortItem> Rest = Sorted; !Rest.empty();) {
    if (Rest.size() > 2 * Lookahead)
      prefetch(Rest[2 * Lookahead].Function.Data, sizeof(Entry) + 64);
    MutableArrayRef<SortItem> Bucket = Rest.take_while([&](const SortItem &I) {
      return !((I.Function.Hash ^ Rest.front().Function.Hash) & Mask);
    });
    sort(Bucket, [](const SortItem &L, const SortItem &R) {
      return L.Key != R.Key ? L.Key < R.Key : L.getName() < R.getName();
    });
    for (const SortItem &Item : Bucket) {
      ToInsert[StageStarts[Item.Key]++] = Item.Function;
      ByBucket.push_back(Item.Function.Data);
    }
    Rest = Rest.drop_front(Bucket.size());
  }
}

void IndexedFunctionOrder::advance() {
  ++Position;
  if (Position + 2 * Lookahead >= ByBucket.size())
    return;
  prefetch(ByBucket[Position + 2 * Lookahead], sizeof(Entry) + 192);
  for (const auto &[Hash, Record] : ByBucket[Position + Lookahead]->second)
    prefetch(Record.Counts.data(), Record.Counts.size() * sizeof(uint64_t));
}
