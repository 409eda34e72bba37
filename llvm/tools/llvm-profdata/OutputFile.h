//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares OutputFile, which replaces a file only once all of its
/// new content has been written.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_LLVM_PROFDATA_OUTPUTFILE_H
#define LLVM_TOOLS_LLVM_PROFDATA_OUTPUTFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"
#include <memory>
#include <string>

namespace llvm {

/// Unlike writeToOutput, this checks that the writes succeeded before it
/// renames, follows a symbolic link, keeps owner and permissions, and writes to
/// a device or a pipe instead of replacing it.
class OutputFile {
public:
  /// The extension of a file that is still being written.
  static constexpr StringLiteral PartialExtension = ".partial-merge";

  /// \p Path is "-" for standard output.
  Error open(StringRef Path, bool IsText);
  /// Leaves the target as it was, unless commit() has succeeded.
  ~OutputFile();

  raw_fd_ostream &getStream() { return *Stream; }
  /// The new owner must keep the stream until commit() has returned.
  std::unique_ptr<raw_ostream> takeStream() { return std::move(OwnedStream); }

  Error commit();

private:
  std::string Target;
  /// The file that is to become Target, if there is one.
  std::string Partial;
  raw_fd_ostream *Stream = nullptr;
  std::unique_ptr<raw_fd_ostream> OwnedStream;
};

} // namespace llvm

#endif // LLVM_TOOLS_LLVM_PROFDATA_OUTPUTFILE_H
