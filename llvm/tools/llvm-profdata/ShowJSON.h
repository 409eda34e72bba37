//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares `show --json` for instrumentation profiles.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_LLVM_PROFDATA_SHOWJSON_H
#define LLVM_TOOLS_LLVM_PROFDATA_SHOWJSON_H

#include "llvm/ProfileData/InstrProfReader.h"

namespace llvm {

struct ShowJSONOptions {
  /// Whether to take the context-sensitive records instead of the others.
  bool ContextSensitive;
  /// The summary covers all records. These choose the ones that are listed.
  StringRef NameContains;
  uint64_t MinCount;
  /// Whether to list the records that do not reach MinCount instead.
  bool BelowMinCount;
  /// If not zero, only this many with the largest counts, in that order.
  size_t TopN;
  ArrayRef<uint32_t> Cutoffs;
};

/// Writes nothing if the profile is damaged.
Error showInstrProfileAsJSON(InstrProfReader &Reader,
                             const ShowJSONOptions &Options, raw_ostream &OS);

} // namespace llvm

#endif // LLVM_TOOLS_LLVM_PROFDATA_SHOWJSON_H
