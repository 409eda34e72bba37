//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FileIdentity.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

/// Removes \p Suffix and the number after it from the end of \p Name.
static bool consumeSuffix(StringRef &Name, StringRef Suffix) {
  StringRef Rest = Name;
  while (!Rest.empty() && isDigit(Rest.back()))
    Rest = Rest.drop_back();
  if (!Rest.consume_back(Suffix))
    return false;
  Name = Rest;
  return true;
}

bool llvm::isPromotedName(StringRef Name) {
  return consumeSuffix(Name, ".llvm.");
}

bool llvm::isFileLocal(const GlobalValue &GV) {
  return GV.hasLocalLinkage() || isPromotedName(GV.getName());
}

bool llvm::isOwnExternal(const GlobalValue &GV) {
  return GV.hasExternalLinkage() && !GV.isDeclaration() && !GV.hasComdat() &&
         !isPromotedName(GV.getName());
}

StringRef llvm::getPathlessName(StringRef Name) {
  // The constructor of a C++ file's variables is named after the file.
  constexpr StringLiteral Constructor = "_GLOBAL__sub_I_";
  if (Name.starts_with(Constructor))
    return Constructor;
  Name = GlobalValue::dropLLVMManglingEscape(Name);
  consumeSuffix(Name, ".llvm.");
  consumeSuffix(Name, ".__uniq.");
  return Name;
}

SmallVector<uint16_t> llvm::getFileTags(const Module &M) {
  SmallVector<uint64_t> Externals;
  uint64_t AllLocals = 0;
  for (const GlobalValue &GV : M.global_values()) {
    if (isOwnExternal(GV) && GV.getName() != "main")
      Externals.push_back(xxh3_64bits(GV.getName()));
    else if (GV.hasInternalLinkage())
      AllLocals += xxh3_64bits(getPathlessName(GV.getName()));
  }
  if (Externals.empty())
    return {uint16_t(AllLocals)};

  // Any one of the file's own external symbols would do. The one with the least
  // hash is likely to stay among the least when others come and go.
  constexpr size_t MaxTags = 4;
  sort(Externals);
  return to_vector_of<uint16_t>(ArrayRef(Externals).take_front(MaxTags));
}
