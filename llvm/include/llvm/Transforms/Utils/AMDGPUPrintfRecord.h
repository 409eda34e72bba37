//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The layout of what a call of printf sends to the host on AMDGPU.
///
/// A record is a 32-bit header and then fields, each a whole number of slots.
/// Slots have 4 bytes in OpenCL and 8 in HIP. A field is a value, or the
/// characters of a string with a terminator. HIP's hostcall messages have the
/// same fields under a header of their own.
///
/// Everything here that takes a builder may add blocks. The builder must be at
/// the end of a block without a terminator, and is left at the end of another.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_UTILS_AMDGPUPRINTFRECORD_H
#define LLVM_TRANSFORMS_UTILS_AMDGPUPRINTFRECORD_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/Support/Compiler.h"
#include <optional>
#include <string>

namespace llvm {
class IRBuilderBase;
class Module;
class Value;

namespace AMDGPU {

/// The named metadata that lists the formats of a module.
inline constexpr StringLiteral PrintfFormatsName = "llvm.printf.fmts";

/// The size of the longest start of \p Text that an entry of the formats'
/// metadata can hold. The runtime has escapes such as `\n` but none for a
/// backslash, and the YAML in assembly files has none for invalid UTF-8.
LLVM_ABI size_t getPrintfMetadataPrefixSize(StringRef Text);

/// Declares the device library's function that reserves room for a record.
LLVM_ABI FunctionCallee getPrintfAllocator(Module &M);

struct PrintfField {
  /// The value, if this is not a string.
  Value *Data = nullptr;
  /// The characters to send, if they are known.
  std::optional<std::string> Text;

  /// Where the characters are. A null pointer is sent as an empty string.
  Value *String = nullptr;
  /// If set, an i32: the most characters to read. Negative for no limit.
  Value *Precision = nullptr;
  /// If set, an i32: the size to pad to with spaces, on the left or, if it is
  /// negative, on the right. Spaces that would push a character beyond the
  /// precision, which the host applies again, go on the right too.
  Value *Width = nullptr;
  /// If set, an i1. When it is false, the field is the address in String.
  Value *IsString = nullptr;

  LLVM_ABI static PrintfField value(Value *Data);
  LLVM_ABI static PrintfField text(StringRef Text);
  /// Also sets Text if the arguments are constants.
  LLVM_ABI static PrintfField string(Value *String, Value *Precision = nullptr,
                                     Value *Width = nullptr);

  /// Text with its terminator, as integers of \p SlotSize bytes.
  LLVM_ABI SmallVector<Value *> getTextSlots(IRBuilderBase &B,
                                             unsigned SlotSize) const;
};

/// Where the bytes of a field go. Sizes are i64, and all but Size are set only
/// for a string that is read at run time.
struct PrintfExtent {
  /// The size of the field, which is a constant for any other field.
  Value *Size = nullptr;
  /// The number of characters to copy from the string.
  Value *Length = nullptr;
  /// The number of spaces before them.
  Value *Indent = nullptr;
  /// The number of characters, with the spaces on both sides.
  Value *PaddedLength = nullptr;
  /// What the last slot holds where there is no character.
  Value *LastSlot = nullptr;
};

/// Emits a loop that gives the size of \p String with its terminator as an
/// i64, or zero for a null pointer. With the i64 \p Limit, the string is taken
/// to end after that many characters, and no more are read.
LLVM_ABI Value *emitPrintfStringSize(IRBuilderBase &B, Value *String,
                                     Value *Limit = nullptr);

LLVM_ABI PrintfExtent measurePrintfField(IRBuilderBase &B,
                                         const PrintfField &Field,
                                         unsigned SlotSize);

/// A record in the printf buffer.
class PrintfRecord {
public:
  static constexpr unsigned HeaderSize = 4;

  PrintfRecord(IRBuilderBase &B, unsigned SlotSize)
      : B(B), SlotSize(SlotSize) {}

  /// Measures \p Field and appends it.
  LLVM_ABI PrintfExtent add(const PrintfField &Field);

  /// Reserves the i32 \p Size bytes, which must be enough, and stores the i32
  /// \p Header and the fields if there is room. Returns an i32: 0, or -1 if
  /// the buffer is full.
  LLVM_ABI Value *emit(Value *Header, Value *Size);

private:
  void store(const PrintfField &Field, const PrintfExtent &Extent, Value *Ptr);

  IRBuilderBase &B;
  unsigned SlotSize;
  SmallVector<std::pair<PrintfField, PrintfExtent>, 0> Fields;
};

} // namespace AMDGPU
} // namespace llvm

#endif // LLVM_TRANSFORMS_UTILS_AMDGPUPRINTFRECORD_H
