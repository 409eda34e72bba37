//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/TextLines.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

static constexpr StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

bool TextLines::isUTF16(StringRef Text) {
  return hasUTF16ByteOrderMark(ArrayRef(Text.data(), Text.size()));
}

StringRef TextLines::clean(StringRef Line) {
  // Files that were joined have marks after their first line too.
  Line.consume_front(ByteOrderMark);
  return Line.trim();
}

TextLines::TextLines(StringRef Bytes) : Text(Bytes) {
  if (isUTF16(Bytes)) {
    // What cannot be converted stays, and is an error for whoever reads it.
    Converted = std::make_shared<std::string>();
    if (convertUTF16ToUTF8String(ArrayRef(Bytes.data(), Bytes.size()),
                                 *Converted))
      Text = *Converted;
  }
  Rest = Text;
  ++*this;
}

bool TextLines::isText(StringRef Text) {
  // As many bytes as a binary profile's magic number has.
  const UTF8 *Next = Text.bytes_begin(), *End = Text.take_front(8).bytes_end();
  for (; Next < End; Next += getNumBytesForUTF8(*Next))
    if (isASCII(*Next) ? !isPrint(*Next) && !isSpace(*Next)
                       : !isLegalUTF8Sequence(Next, Text.bytes_end()))
      return isUTF16(Text);
  return true;
}

TextLines &TextLines::operator++() {
  for (Line = {}; Line.empty() && !Rest.empty(); ++Number) {
    std::tie(Line, Rest) = Rest.split('\n');
    Line = clean(Line);
    if (Line.starts_with("#"))
      Line = {};
  }
  return *this;
}

void TextLines::forEachComment(function_ref<void(StringRef)> Visit) const {
  for (StringRef Any : split(Text, '\n'))
    if (StringRef Clean = clean(Any); Clean.starts_with("#"))
      Visit(Clean);
}

bool TextLines::hasSkipped(StringRef Comment) const {
  return any_of(split(Text.drop_back(Rest.size()), '\n'),
                [&](StringRef Skipped) { return clean(Skipped) == Comment; });
}
