//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares ProfiledBinaries, which finds the debug information of
/// the executables and libraries in raw heap profiles.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_PROFILEDBINARIES_H
#define LLVM_PROFILEDATA_PROFILEDBINARIES_H

#include "llvm/ADT/StringMap.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Object/BuildID.h"
#include "llvm/ProfileData/RawMemProfRun.h"
#include "llvm/Support/Compiler.h"

namespace llvm::memprof {

/// Nothing is opened until it is asked for, and nothing twice.
class ProfiledBinaries {
public:
  /// \p Paths are binaries, or their separate debug files. \p Fetcher, if
  /// given, is asked for any other build ID, and for that of a stripped binary.
  LLVM_ABI explicit ProfiledBinaries(
      ArrayRef<std::string> Paths,
      const object::BuildIDFetcher *Fetcher = nullptr);
  /// Out of line, so that clients need not link the symbolizer themselves.
  LLVM_ABI ~ProfiledBinaries();

  /// Fails unless each of the paths is an ELF file with a build ID.
  LLVM_ABI Error openPaths();

  /// Returns null if there is no such binary.
  LLVM_ABI Expected<symbolize::SymbolizableModule *> find(ArrayRef<uint8_t> Id);

  /// Fails unless at least one of the binaries of each run is known.
  LLVM_ABI Error checkMatch(ArrayRef<RawMemProfRun> Runs);

  /// Returns the binary's path if it has been found, and else its build ID.
  LLVM_ABI std::string describe(ArrayRef<uint8_t> Id) const;

private:
  struct Binary {
    std::string Path;
    bool HasDebugInfo = false;
    std::optional<symbolize::SymbolizableModule *> Module;
  };

  Error open(StringRef Path);

  std::vector<std::string> Paths;
  size_t NumOpened = 0;
  const object::BuildIDFetcher *Fetcher;
  symbolize::LLVMSymbolizer Symbolizer;
  /// By build ID.
  StringMap<Binary> Binaries;
};

} // namespace llvm::memprof

#endif // LLVM_PROFILEDATA_PROFILEDBINARIES_H
