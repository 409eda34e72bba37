//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares what differs in earlier formats of raw profiles.
///
/// | Format | LLVM  | Adds                                          |
/// | 8      | 14-17 |                                               |
/// | 9      | 18    | Bitmaps, in the header and in each record     |
/// | 10     | 19-22 | Vtables, and a third kind of value for them   |
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_RAWFORMATS_H
#define LLVM_LIB_PROFILEDATA_RAWFORMATS_H

#include "llvm/ProfileData/InstrProf.h"
#include <string>
#include <vector>

namespace llvm {
namespace RawInstrProf {

inline constexpr uint64_t OldestVersion = 8;

/// Says which releases of LLVM read a raw format that this one does not.
std::string describeReleases(uint64_t FormatVersion);

/// The size of a header in the file.
uint64_t getHeaderSize(uint64_t FormatVersion);
/// Returns the header at \p Bytes in the present format. Fields keep their byte
/// order, and those that it lacks are zero.
Header upgradeHeader(const char *Bytes, uint64_t FormatVersion);

/// The size of a function's record in the file.
template <class IntPtrT> uint64_t getRecordSize(uint64_t FormatVersion);
/// Converts \p Count records in the same way.
template <class IntPtrT>
std::vector<ProfileData<IntPtrT>>
upgradeRecords(const char *Bytes, uint64_t Count, uint64_t FormatVersion);

} // namespace RawInstrProf
} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_RAWFORMATS_H
