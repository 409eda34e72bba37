//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares how profiles carry the shapes of their functions, with
/// which a compiler can use the counts of a function that has been edited. To
/// all but the compiler, a shape is a string of bytes.
///
/// No format has a field for them. So they go where every reader passes over
/// them: in a raw profile they are one more name for each module, in an indexed
/// one they follow the last section, and in text they are comments.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_SHAPETABLE_H
#define LLVM_PROFILEDATA_SHAPETABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"

namespace llvm {

class raw_ostream;

/// Names a record by parts of the hashes of its name and of its function.
class ShapeKey {
public:
  ShapeKey(uint64_t NameHash, uint64_t FuncHash)
      : Value(NameHash >> 17 << 16 | getHashPart(FuncHash)) {}
  explicit ShapeKey(uint64_t Stored) : Value(Stored & INT64_MAX) {}

  /// The bits below these may be the tag of a file.
  static uint16_t getHashPart(uint64_t FuncHash) { return FuncHash >> 16; }

  uint64_t getNamePart() const { return Value >> 16; }
  ShapeKey rename(uint64_t NameHash) const { return {NameHash, Value << 16}; }

  uint64_t Value;
};

using ShapeVisitor = function_ref<void(ShapeKey Key, StringRef Shape)>;

/// The shapes that a writer has been given.
class ShapeTable {
public:
  /// Of two shapes for one record, the same is kept in either order.
  LLVM_ABI void add(ShapeKey Key, StringRef Shape);
  LLVM_ABI void forEach(ShapeVisitor Visit) const;
  bool empty() const { return Shapes.empty(); }

  /// These write the shapes of \p Keys, or nothing if there are none.
  LLVM_ABI void write(raw_ostream &OS, ArrayRef<ShapeKey> Keys) const;
  LLVM_ABI void writeText(raw_ostream &OS, ArrayRef<ShapeKey> Keys) const;
  /// Adds the shapes of a text profile.
  LLVM_ABI Error readText(StringRef File);

private:
  std::vector<std::pair<uint64_t, StringRef>>
  select(ArrayRef<ShapeKey> Keys) const;

  BumpPtrAllocator Storage;
  DenseMap<uint64_t, StringRef> Shapes;
};

/// The shapes of an indexed profile, in place. A damaged one reads as absent.
class StoredShapes {
public:
  LLVM_ABI explicit StoredShapes(StringRef File);

  bool empty() const { return Index.empty(); }
  /// Returns an empty string if there is none. Takes logarithmic time.
  LLVM_ABI StringRef find(ShapeKey Key) const;
  LLVM_ABI void forEach(ShapeVisitor Visit) const;

private:
  friend class ShapeTable;
  struct Entry {
    support::ulittle64_t Key;
    /// The shape starts where the one before it ends.
    support::ulittle32_t End;
  };

  StringRef get(const Entry &E) const;

  StringRef Bytes;
  ArrayRef<Entry> Index;
};

namespace raw_shapes {

/// The metadata that holds a shape, on the variable of its function's name.
inline constexpr StringLiteral MetadataName = "pgo.shape";

/// Returns what is to be packed for a function.
LLVM_ABI std::string label(uint64_t FuncHash, StringRef Shape);

/// Returns the name that is to follow those of a module's functions. \p
/// Labelled has a string for each of them, which is empty if it has no shape.
LLVM_ABI std::string pack(ArrayRef<StringRef> Labelled);

LLVM_ABI bool isPacked(StringRef Name);

/// \p Visit gets a function's position among the \p NumNames names that came
/// before \p Name, and a key that lacks the name.
LLVM_ABI Error unpack(
    StringRef Name, size_t NumNames,
    function_ref<void(size_t Position, ShapeKey Key, StringRef Shape)> Visit);

} // namespace raw_shapes
} // namespace llvm

#endif // LLVM_PROFILEDATA_SHAPETABLE_H
