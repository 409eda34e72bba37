//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares how `llvm-profdata show` writes an indexed heap profile.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_LLVM_PROFDATA_SHOWHEAP_H
#define LLVM_TOOLS_LLVM_PROFDATA_SHOWHEAP_H

#include "llvm/ProfileData/IndexedMemProfReader.h"

namespace llvm {

/// Writes the YAML that YAMLMemProfReader reads, or nothing if the profile is
/// damaged.
Error showHeapProfile(const IndexedMemProfReader &Reader, raw_ostream &OS);

} // namespace llvm

#endif // LLVM_TOOLS_LLVM_PROFDATA_SHOWHEAP_H
