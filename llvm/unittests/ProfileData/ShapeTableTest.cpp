//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/ShapeTable.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Testing/Support/Error.h"
#include "gtest/gtest.h"

using namespace llvm;

static ShapeKey keyOf(StringRef Name) { return {MD5Hash(Name), 0}; }

namespace {

TEST(ShapeTableTest, IndexedProfileKeepsTheShapesOfWhatHasRun) {
  InstrProfWriter Writer;
  Writer.addRecord({"ran", 0, {1}}, consumeError);
  Writer.addRecord({"idle", 0, {0}}, consumeError);
  for (StringRef Shape : {"b", "a", "c"})
    for (StringRef Name : {"ran", "idle", "absent"})
      Writer.addShape(keyOf(Name), Shape);

  auto Reader = cantFail(IndexedInstrProfReader::create(Writer.writeBuffer()));
  EXPECT_EQ(Reader->getShapes().find(keyOf("ran")), "a");
  EXPECT_EQ(Reader->getShapes().find(keyOf("idle")), "");
  EXPECT_EQ(Reader->getShapes().find(keyOf("absent")), "");
}

TEST(ShapeTableTest, NameHoldsAnyBytes) {
  std::string Shape;
  for (unsigned Byte = 0; Byte != 512; ++Byte)
    Shape += char(Byte / 2);
  const uint64_t FuncHash = 0xfe01ffff;
  std::string Name = raw_shapes::pack({raw_shapes::label(FuncHash, Shape), ""});
  EXPECT_TRUE(raw_shapes::isPacked(Name));
  EXPECT_FALSE(StringRef(Name).contains(getInstrProfNameSeparator()));

  unsigned NumFound = 0;
  auto Check = [&](size_t Position, ShapeKey Key, StringRef Found) {
    ++NumFound;
    EXPECT_EQ(Position, 3u);
    EXPECT_EQ(Key.rename(-1).Value, ShapeKey(-1, FuncHash).Value);
    EXPECT_EQ(Found, Shape);
  };
  EXPECT_THAT_ERROR(raw_shapes::unpack(Name, 5, Check), Succeeded());
  EXPECT_THAT_ERROR(raw_shapes::unpack(Name, 1, Check), Failed());
  EXPECT_THAT_ERROR(raw_shapes::unpack(Name.substr(0, 99), 5, Check), Failed());
  EXPECT_EQ(NumFound, 1u);
}

} // namespace
