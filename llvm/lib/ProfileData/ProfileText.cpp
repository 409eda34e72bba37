//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/ProfileText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/TextLines.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

bool llvm::startsBitmap(StringRef Line) {
  // Swift's names start with "$s".
  return Line.consume_front("$") && (Line.empty() || !isAlpha(Line.front()));
}

void llvm::writeProfileName(raw_ostream &OS, StringRef Name, bool IsInList) {
  auto IsControl = [](char C) { return isASCII(C) && !isPrint(C); };
  // A number would start value data.
  if (!all_of(Name, isDigit) && !startsBitmap(Name) &&
      TextLines::clean(Name) == Name &&
      !StringRef("#:\"*").contains(Name.front()) && none_of(Name, IsControl) &&
      TextLines::isText(Name) && !TextLines::isUTF16(Name) &&
      !(IsInList && Name.contains(','))) {
    OS << Name;
    return;
  }
  OS << '"';
  for (char C : Name) {
    if (isPrint(C) && !StringRef("\",\\").contains(C))
      OS << C;
    else
      OS << '\\' << toHex(StringRef(&C, 1));
  }
  OS << '"';
}

std::string llvm::readProfileName(StringRef Spelling) {
  if (Spelling.size() < 2 || Spelling.front() != '"' || Spelling.back() != '"')
    return Spelling.str();
  std::string Name;
  for (StringRef S = Spelling.drop_front().drop_back(); !S.empty();) {
    uint8_t Byte;
    bool IsEscape =
        S.size() > 2 && S[0] == '\\' && tryGetHexFromNibbles(S[1], S[2], Byte);
    Name += IsEscape ? char(Byte) : S[0];
    S = S.drop_front(IsEscape ? 3 : 1);
  }
  return Name;
}

void llvm::writeProfileNameHash(raw_ostream &OS, uint64_t Hash) {
  OS << "** Hash " << Hash << " **";
}

std::optional<uint64_t> llvm::readProfileNameHash(StringRef Spelling) {
  uint64_t Hash;
  if (Spelling.consume_front("** Hash ") && Spelling.consume_back(" **") &&
      !Spelling.getAsInteger(10, Hash))
    return Hash;
  return std::nullopt;
}
