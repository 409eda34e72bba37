//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file defines RawProfileLayout, which recognizes further runs of the
/// program that wrote a raw profile.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_RAWPROFILELAYOUT_H
#define LLVM_LIB_PROFILEDATA_RAWPROFILELAYOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/bit.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/Compiler.h"
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm {

/// The values that say how the sections of a raw profile are to be read, such
/// as its version and their sizes. Runs of one program have the same shape.
using RawProfileShape = std::array<uint64_t, 8>;

/// The sections of a raw profile that describe the program, not the run.
template <class IntPtrT> struct RawProfileSections {
  bool Swapped = false;
  ArrayRef<RawInstrProf::ProfileData<IntPtrT>> Functions;
  ArrayRef<RawInstrProf::VTableProfileData<IntPtrT>> VTables;
  StringRef Names;
  StringRef VTableNames;
};

/// A copy of a program's RawProfileSections.
///
/// Two profiles of one shape have the same layout if these sections are equal
/// but for their addresses. Each counter then means the same in both. A build
/// ID would not do: it is optional, and can be set by hand.
template <class IntPtrT> class RawProfileLayout {
public:
  struct Match {
    /// What was added to every address when the program was loaded again.
    /// Unset if they moved apart, as when a symbol is in another library.
    std::optional<uint64_t> Slide;
  };

  explicit RawProfileLayout(const RawProfileSections<IntPtrT> &S)
      : Functions(S.Functions), VTables(S.VTables), Names(S.Names),
        VTableNames(S.VTableNames) {}

  /// Compares with the sections of a profile of the same shape.
  std::optional<Match> match(const RawProfileSections<IntPtrT> &S) const {
    if (S.Names != Names || S.VTableNames != VTableNames)
      return std::nullopt;

    uint64_t Slide = 0;
    bool HaveSlide = false;
    bool Uniform = true;
    auto NoteAddresses = [&](IntPtrT Old, IntPtrT New) {
      if (!Old || !New) {
        Uniform &= Old == New;
        return;
      }
      uint64_t Distance = S.Swapped ? uint64_t(byteswap(New)) - byteswap(Old)
                                    : uint64_t(New) - Old;
      Uniform &= !HaveSlide || Distance == Slide;
      Slide = Distance;
      HaveSlide = true;
    };

    for (const auto &[I, Old, New] : enumerate(Functions, S.Functions)) {
      // Hardware prefetchers stop at the end of each page.
      if (size_t Ahead = I + 64; Ahead < Functions.size()) {
        LLVM_PREFETCH(&Functions[Ahead], 0, 3);
        LLVM_PREFETCH(&S.Functions[Ahead], 0, 0);
      }
      if (Old.NameRef != New.NameRef || Old.FuncHash != New.FuncHash ||
          Old.CounterPtr != New.CounterPtr ||
          Old.NumCounters != New.NumCounters ||
          Old.NumBitmapBytes != New.NumBitmapBytes ||
          (Old.NumBitmapBytes && Old.BitmapPtr != New.BitmapPtr) ||
          !equal(Old.NumValueSites, New.NumValueSites))
        return std::nullopt;
      NoteAddresses(Old.FunctionPointer, New.FunctionPointer);
    }
    for (const auto &[Old, New] : zip_equal(VTables, S.VTables)) {
      if (Old.VTableNameHash != New.VTableNameHash ||
          Old.VTableSize != New.VTableSize)
        return std::nullopt;
      NoteAddresses(Old.VTablePointer, New.VTablePointer);
    }
    return Uniform ? Match{Slide} : Match{};
  }

private:
  std::vector<RawInstrProf::ProfileData<IntPtrT>> Functions;
  std::vector<RawInstrProf::VTableProfileData<IntPtrT>> VTables;
  std::string Names;
  std::string VTableNames;
};

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_RAWPROFILELAYOUT_H
