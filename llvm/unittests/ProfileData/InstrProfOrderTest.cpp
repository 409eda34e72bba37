//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/OnDiskHashTable.h"
#include "gtest/gtest.h"
#include <random>
#include <set>

using namespace llvm;

namespace {

/// Notes the order in which a generator emits its keys.
struct KeyLister {
  using key_type = StringRef;
  using key_type_ref = StringRef;
  using data_type = int;
  using data_type_ref = int;
  using hash_value_type = uint64_t;
  using offset_type = uint64_t;

  // NOLINTBEGIN(readability-identifier-naming)
  static uint64_t ComputeHash(StringRef Key) {
    return IndexedInstrProf::ComputeHash(Key);
  }
  std::pair<uint64_t, uint64_t> EmitKeyDataLength(raw_ostream &, StringRef Key,
                                                  int) {
    Keys.push_back(Key);
    return {};
  }
  void EmitKey(raw_ostream &, StringRef, uint64_t) {}
  void EmitData(raw_ostream &, StringRef, int, uint64_t) {}

  std::vector<StringRef> Keys;
  // NOLINTEND(readability-identifier-naming)
};

TEST(InstrProfOrderTest, IsAsIfInsertedByName) {
  std::mt19937 Random;
  for (size_t Size : {1, 2, 3, 47, 48, 49, 95, 96, 97, 500, 3071, 3072, 5000}) {
    SCOPED_TRACE(Size);
    // Names with common prefixes, and that differ only in zeros at the end.
    std::set<std::string> Names;
    InstrProfWriter Writer;
    while (Names.size() != Size) {
      std::string Name(Random() % 20, 'Z');
      Name += std::to_string(Random() % 300);
      Name.append(Random() % 12, '\0');
      Writer.addRecord({*Names.insert(Name).first, 1, {1}}, consumeError);
    }

    OnDiskChainedHashTableGenerator<KeyLister> Generator;
    for (const std::string &Name : Names)
      Generator.insert(Name, 0);
    KeyLister Want;
    std::string Unused = "offset";
    raw_string_ostream OS(Unused);
    Generator.Emit(OS, Want);

    auto Reader =
        cantFail(IndexedInstrProfReader::create(Writer.writeBuffer()));
    std::vector<StringRef> Got;
    for (const NamedInstrProfRecord &Record : *Reader)
      Got.push_back(Record.Name);
    EXPECT_TRUE(Got == Want.Keys);
  }
}

} // namespace
