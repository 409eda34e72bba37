//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OutputFile.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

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
  ErrorOr<fs::perms> Permissions = fs::getPermissions(Path);
  if (Permissions) {
    if (std::error_code EC = fs::access(Path, fs::AccessMode::Write))
      return errorCodeToError(EC);
    if (std::error_code EC = fs::real_path(Path, Name))
      return errorCodeToError(EC);
  }
  Target = Name.str();

  // The target's own name may be as long as a name can be.
  path::remove_filename(Name);
  path::append(Name, ".llvm-profdata-%%%%%%%%" + PartialExtension);
  if (Error E = fs::TempFile::create(Name, fs::all_read | fs::all_write, Flags)
                    .moveInto(Temp))
    return E;
  OwnedStream =
      std::make_unique<raw_fd_ostream>(Temp->FD, /*shouldClose=*/false);
  Stream = OwnedStream.get();
  // Some file systems have no permissions to set.
  if (Permissions)
    (void)fs::setPermissions(Temp->FD, *Permissions);
  return Error::success();
}

Error OutputFile::commit() {
  Stream->flush();
  if (std::error_code EC = Stream->error()) {
    Stream->clear_error();
    return errorCodeToError(EC);
  }
  return Temp ? std::exchange(Temp, std::nullopt)->keep(Target)
              : Error::success();
}

OutputFile::~OutputFile() {
  OwnedStream.reset();
  if (Temp)
    consumeError(Temp->discard());
}
