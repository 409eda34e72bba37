//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares TextLines, which reads the lines of text profiles and of
/// lists of profiles.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_TEXTLINES_H
#define LLVM_PROFILEDATA_TEXTLINES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Compiler.h"
#include <cstdint>
#include <memory>
#include <string>

namespace llvm {

/// Iterates over the lines of a file as an editor may have saved it: in UTF-8
/// or UTF-16, with a byte-order mark, CRLF, or spaces around any line. Blank
/// lines, and those that start with `#`, are skipped.
class TextLines {
public:
  /// \p Text needs no terminator, and must outlive the lines.
  LLVM_ABI explicit TextLines(StringRef Text);

  /// Whether the file that starts with \p Text can be text.
  LLVM_ABI static bool isText(StringRef Text);
  LLVM_ABI static bool isUTF16(StringRef Text);
  /// What is left of \p Line when it is read.
  LLVM_ABI static StringRef clean(StringRef Line);

  bool is_at_end() const { return Line.empty(); } // NOLINT: as in line_iterator
  /// The number of the current line, or of the last one at the end.
  uint64_t getNumber() const { return Number; }
  /// Whether a line that has been skipped is \p Comment.
  LLVM_ABI bool hasSkipped(StringRef Comment) const;
  /// Visits the comments of the whole file.
  LLVM_ABI void forEachComment(function_ref<void(StringRef)> Visit) const;

  /// Empty at the end.
  const StringRef &operator*() const { return Line; }
  const StringRef *operator->() const { return &Line; }
  LLVM_ABI TextLines &operator++();
  TextLines operator++(int) {
    TextLines Old = *this;
    ++*this;
    return Old;
  }

private:
  /// The text in UTF-8, if the file is not.
  std::shared_ptr<std::string> Converted;
  StringRef Text, Line, Rest;
  uint64_t Number = 0;
};

} // namespace llvm

#endif // LLVM_PROFILEDATA_TEXTLINES_H
