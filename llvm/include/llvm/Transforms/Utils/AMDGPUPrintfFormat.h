//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The parser of printf formats for all the lowerings of printf on AMDGPU.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_UTILS_AMDGPUPRINTFFORMAT_H
#define LLVM_TRANSFORMS_UTILS_AMDGPUPRINTFFORMAT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Compiler.h"
#include <optional>

namespace llvm {
class IRBuilderBase;
class Value;

namespace AMDGPU {

/// Text to print as it is, or one conversion:
/// `%[flags][width][.precision][vN][length]specifier`.
struct PrintfPiece {
  /// The text to print, or the spelling of the conversion.
  StringRef Text;
  StringRef Flags;
  std::optional<int32_t> Width;
  std::optional<int32_t> Precision;
  /// Whether an argument gives the width or the precision: a `*`.
  bool WidthIsArgument = false;
  bool PrecisionIsArgument = false;
  StringRef Length;
  /// Zero for text.
  char Specifier = 0;
  /// Whether this is a `%` that starts no conversion.
  bool IsStray = false;

  bool isText() const { return !Specifier; }
  bool isSigned() const { return Specifier == 'd' || Specifier == 'i'; }
  bool isFloat() const { return StringRef("aAeEfFgG").contains(Specifier); }
  unsigned getNumArguments() const {
    return !isText() + WidthIsArgument + PrecisionIsArgument;
  }
};

/// Splits \p Format into pieces. A `%%`, and a `%` that starts no conversion,
/// are each the text "%".
LLVM_ABI SmallVector<PrintfPiece> parsePrintfFormat(StringRef Format);

/// What a format that is known only at run time does with an argument.
struct PrintfArgumentUse {
  /// An i1: whether the conversion is `%s`.
  Value *IsString;
  /// An i32, negative to pad on the right.
  Value *Width;
  /// An i32, negative for none.
  Value *Precision;
};

/// Emits a loop that finds the conversion of argument \p Index in the string
/// at \p Format, as the HIP runtime will. \p Last and \p BeforeLast are the two
/// arguments before it, as i32, which a `*` may refer to. \p B must be at the
/// end of a block without a terminator, and is left at the end of another.
LLVM_ABI PrintfArgumentUse emitPrintfFormatScan(IRBuilderBase &B, Value *Format,
                                                unsigned Index, Value *Last,
                                                Value *BeforeLast);

} // namespace AMDGPU
} // namespace llvm

#endif // LLVM_TRANSFORMS_UTILS_AMDGPUPRINTFFORMAT_H
