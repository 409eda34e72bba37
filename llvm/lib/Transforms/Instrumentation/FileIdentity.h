//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file tells which source file a static function belongs to, without the
/// file's name.
///
/// A profile knows a static function as "util.c;work", with the path that the
/// compiler was given. That changes when the tree moves, and is the same for
/// two files util.c that are each compiled in their own directory. So the
/// function's hash also has a tag, which comes from what the file defines.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FILEIDENTITY_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FILEIDENTITY_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>

namespace llvm {

class GlobalValue;
class Module;

/// Returns true if ThinLTO has made \p Name from that of a local symbol.
bool isPromotedName(StringRef Name);

/// Returns true if \p GV is local, or was until ThinLTO promoted it.
bool isFileLocal(const GlobalValue &GV);

/// Returns true if \p GV is a definition that no other file of a program has.
bool isOwnExternal(const GlobalValue &GV);

/// Returns a symbol's name, less what depends on the path of its file.
StringRef getPathlessName(StringRef Name);

/// Returns the file's tag, which another file of the program is unlikely to
/// have, and then those that it may have had before symbols were added to it.
SmallVector<uint16_t> getFileTags(const Module &M);

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_FILEIDENTITY_H
