//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares how names are spelled in text profiles.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_PROFILETEXT_H
#define LLVM_PROFILEDATA_PROFILETEXT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Compiler.h"
#include <cstdint>
#include <optional>
#include <string>

namespace llvm {

class raw_ostream; // NOLINT

/// Whether \p Line, after a function's counters, gives the size of its bitmap.
LLVM_ABI bool startsBitmap(StringRef Line);

/// Writes a symbol's name. One that would be read as something else gets double
/// quotes, and `\XX` escapes between them. That includes a name with a comma if
/// \p IsInList.
LLVM_ABI void writeProfileName(raw_ostream &OS, StringRef Name,
                               bool IsInList = false);
/// Undoes writeProfileName.
LLVM_ABI std::string readProfileName(StringRef Spelling);

/// Writes a symbol of which only the hash of the name is known.
LLVM_ABI void writeProfileNameHash(raw_ostream &OS, uint64_t Hash);
/// Returns the hash if \p Spelling is from writeProfileNameHash.
LLVM_ABI std::optional<uint64_t> readProfileNameHash(StringRef Spelling);

/// Marks a profile of function entry coverage. It is a comment to older tools,
/// which would reject a new directive.
inline constexpr StringLiteral FunctionEntryOnlyComment =
    "#:function_entry_only";

} // namespace llvm

#endif // LLVM_PROFILEDATA_PROFILETEXT_H
