//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OutputFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace sys;

/// Whether \p Path is a file that a rename can replace, or nothing yet.
static bool isReplaceable(StringRef Path) {
  // These name a file that another process has open, as /dev/stdout does.
  if (Path == "-" || Path.starts_with("/dev/std") ||
      Path.starts_with("/dev/fd/") || Path.starts_with("/proc/"))
    return false;
  return fs::exists(Path) ? fs::is_regular_file(Path)
                          : !fs::is_symlink_file(Path);
}

Error OutputFile::open(StringRef Path, bool IsText) {
  fs::OpenFlags Flags = IsText ? fs::OF_TextWithCRLF : fs::OF_None;
  if (!isReplaceable(Path)) {
    std::error_code EC;
    OwnedStream = std::make_unique<raw_fd_ostream>(Path, EC, Flags);
    Stream = OwnedStream.get();
    return errorCodeToError(EC);
  }

  SmallString<256> Name(Path);
  fs::file_status Old;
  bool Exists = !fs::status(Path, Old);
  if (Exists) {
    if (std::error_code EC = fs::access(Path, fs::AccessMode::Write))
      return errorCodeToError(EC);
    if (std::error_code EC = fs::real_path(Path, Name))
      return errorCodeToError(EC);
  }
  Target = Name.str();

  // The target's own name may be as long as a name can be. fs::TempFile would
  // also replace each '%' in the directory's.
  SmallString<64> Unique;
  fs::createUniquePath(".llvm-profdata-%%%%%%%%%%%%" + PartialExtension, Unique,
                       /*MakeAbsolute=*/false);
  path::remove_filename(Name);
  path::append(Name, Unique);
  int FD;
  if (std::error_code EC =
          fs::openFileForWrite(Name, FD, fs::CD_CreateNew, Flags))
    return errorCodeToError(EC);
  Partial = Name.str();
  RemoveFileOnSignal(Partial);
  OwnedStream = std::make_unique<raw_fd_ostream>(FD, /*shouldClose=*/true);
  Stream = OwnedStream.get();
  // Not every user or file system can do these.
  if (Exists) {
#ifndef _WIN32
    (void)fs::changeFileOwnership(FD, -1, Old.getGroup());
    (void)fs::changeFileOwnership(FD, Old.getUser(), -1);
#endif
    (void)fs::setPermissions(FD, Old.permissions());
  }
  return Error::success();
}

Error OutputFile::commit() {
  if (Partial.empty())
    Stream->flush();
  else
    Stream->close();
  if (std::error_code EC = Stream->error()) {
    Stream->clear_error();
    return errorCodeToError(EC);
  }
  if (Partial.empty())
    return Error::success();
  if (std::error_code EC = fs::rename(Partial, Target))
    return errorCodeToError(EC);
  DontRemoveFileOnSignal(std::exchange(Partial, ""));
  return Error::success();
}

OutputFile::~OutputFile() {
  OwnedStream.reset();
  if (!Partial.empty())
    fs::remove(Partial);
}
