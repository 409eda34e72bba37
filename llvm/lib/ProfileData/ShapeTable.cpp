//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/ShapeTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/ProfileData/ProfileText.h"
#include "llvm/ProfileData/TextLines.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace {
/// The end of an indexed profile. Before it come the shapes, and their index.
struct Footer {
  support::ulittle32_t NumBytes, NumShapes;
  char Magic[8];
};
} // namespace

static constexpr StringLiteral Magic = "\xffshapes1";
static constexpr StringLiteral TextPrefix = "#:shape ";

static Error malformed() {
  return make_error<InstrProfError>(instrprof_error::malformed,
                                    "the shapes of functions are damaged");
}

void ShapeTable::add(ShapeKey Key, StringRef Shape) {
  if (Shape.empty())
    return;
  auto [It, IsNew] = Shapes.try_emplace(Key.Value);
  if (IsNew || Shape < It->second)
    It->second = Shape.copy(Storage);
}

void ShapeTable::forEach(ShapeVisitor Visit) const {
  for (auto [Key, Shape] : Shapes)
    Visit(ShapeKey(Key), Shape);
}

std::vector<std::pair<uint64_t, StringRef>>
ShapeTable::select(ArrayRef<ShapeKey> Keys) const {
  std::vector<std::pair<uint64_t, StringRef>> Selected;
  for (ShapeKey Key : Keys)
    if (auto It = Shapes.find(Key.Value); It != Shapes.end())
      Selected.push_back(*It);
  sort(Selected, less_first());
  Selected.erase(unique(Selected), Selected.end());
  return Selected;
}

void ShapeTable::write(raw_ostream &OS, ArrayRef<ShapeKey> Keys) const {
  std::vector<std::pair<uint64_t, uint32_t>> Index;
  uint32_t End = 0;
  for (auto [Key, Shape] : select(Keys)) {
    if (Shape.size() > UINT32_MAX - End)
      break;
    OS << Shape;
    Index.emplace_back(Key, End += Shape.size());
  }
  if (Index.empty())
    return;
  support::endian::Writer Out(OS, endianness::little);
  for (auto [Key, ShapeEnd] : Index) {
    Out.write(Key);
    Out.write(ShapeEnd);
  }
  Out.write<uint32_t>({End, uint32_t(Index.size())});
  OS << Magic;
}

void ShapeTable::writeText(raw_ostream &OS, ArrayRef<ShapeKey> Keys) const {
  for (auto [Key, Shape] : select(Keys))
    OS << TextPrefix << utohexstr(Key) << ' ' << toHex(Shape) << '\n';
}

Error ShapeTable::readText(StringRef File) {
  bool IsDamaged = false;
  TextLines(File).forEachComment([&](StringRef Line) {
    if (!Line.consume_front(TextPrefix))
      return;
    uint64_t Key;
    std::string Shape;
    Line = Line.ltrim();
    if (Line.consumeInteger(16, Key) || !tryGetFromHex(Line.ltrim(), Shape))
      IsDamaged = true;
    else
      add(ShapeKey(Key), Shape);
  });
  return IsDamaged ? malformed() : Error::success();
}

StoredShapes::StoredShapes(StringRef File) {
  if (File.size() < sizeof(Footer) || !File.ends_with(Magic))
    return;
  File = File.drop_back(sizeof(Footer));
  const auto &End = *reinterpret_cast<const Footer *>(File.end());
  uint64_t IndexSize = uint64_t(End.NumShapes) * sizeof(Entry);
  if (IndexSize + End.NumBytes > File.size())
    return;
  File = File.drop_back(IndexSize);
  Index = ArrayRef(reinterpret_cast<const Entry *>(File.end()), End.NumShapes);
  Bytes = File.take_back(End.NumBytes);
}

StringRef StoredShapes::get(const Entry &E) const {
  return Bytes.slice(&E == Index.begin() ? 0 : uint32_t((&E - 1)->End), E.End);
}

StringRef StoredShapes::find(ShapeKey Key) const {
  const Entry *E =
      partition_point(Index, [&](const Entry &E) { return E.Key < Key.Value; });
  return E != Index.end() && E->Key == Key.Value ? get(*E) : "";
}

void StoredShapes::forEach(ShapeVisitor Visit) const {
  uint32_t Begin = 0;
  for (const Entry &E : Index) {
    // Shapes that overlap could add up to far more than the file.
    if (E.End < std::exchange(Begin, E.End))
      return;
    Visit(ShapeKey(E.Key), get(E));
  }
}

// A name cannot hold the separator of names, which is 1. It is written as
// Escape and '1'. Escape itself is doubled.
static constexpr char Escape = '\xfe';

std::string raw_shapes::label(uint64_t FuncHash, StringRef Shape) {
  char Label[sizeof(uint16_t)];
  support::endian::write16le(Label, ShapeKey::getHashPart(FuncHash));
  return (StringRef(Label, sizeof(Label)) + Shape).str();
}

std::string raw_shapes::pack(ArrayRef<StringRef> Labelled) {
  std::string Bytes, Name(Magic);
  raw_string_ostream OS(Bytes);
  encodeULEB128(Labelled.size(), OS);
  for (StringRef Shape : Labelled) {
    encodeULEB128(Shape.size(), OS);
    OS << Shape;
  }
  for (char Byte : Bytes) {
    bool IsSeparator = Byte == getInstrProfNameSeparator().front();
    if (IsSeparator || Byte == Escape)
      Name += Escape;
    Name += IsSeparator ? '1' : Byte;
  }
  return Name;
}

bool raw_shapes::isPacked(StringRef Name) { return Name.starts_with(Magic); }

Error raw_shapes::unpack(
    StringRef Name, size_t NumNames,
    function_ref<void(size_t, ShapeKey, StringRef)> Visit) {
  std::string Bytes;
  for (size_t I = Magic.size(); I < Name.size(); ++I) {
    if (Name[I] != Escape)
      Bytes += Name[I];
    else if (++I < Name.size())
      Bytes += Name[I] == Escape ? Escape : getInstrProfNameSeparator().front();
  }

  DataExtractor Data(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/0);
  DataExtractor::Cursor At(0);
  uint64_t Left = Data.getULEB128(At);
  for (; At && Left && Left <= NumNames; --Left) {
    StringRef Labelled = Data.getBytes(At, Data.getULEB128(At));
    if (Labelled.size() > sizeof(uint16_t))
      Visit(NumNames - Left,
            ShapeKey(support::endian::read16le(Labelled.data())),
            Labelled.drop_front(sizeof(uint16_t)));
  }
  return errorToBool(At.takeError()) || Left ? malformed() : Error::success();
}
