//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file defines RawProfileNames, which finds the function of each record
/// of a raw profile.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_RAWPROFILENAMES_H
#define LLVM_LIB_PROFILEDATA_RAWPROFILENAMES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/Error.h"
#include <cstdint>
#include <utility>
#include <vector>

namespace llvm {

/// Maps the name hashes of a raw profile to functions in a writer.
///
/// This stands in for InstrProfSymtab, which would copy, hash and sort the
/// names only for the writer to copy and hash them again. Here they go straight
/// into the writer, and those that got no record are taken out at the end.
///
/// The linker puts names and records in much the same order. So a lookup tries
/// the next name first, and no index is needed unless that fails.
class RawProfileNames {
public:
  using FunctionMap = StringMap<InstrProfWriter::ProfilingData>;
  using Function = FunctionMap::MapEntryTy;

  RawProfileNames(FunctionMap &Functions, size_t NumRecords)
      : Functions(Functions) {
    if (Functions.empty())
      Functions = FunctionMap(NumRecords);
    Added.reserve(NumRecords);
    Names.reserve(NumRecords);
  }
  RawProfileNames(const RawProfileNames &) = delete;
  RawProfileNames &operator=(const RawProfileNames &) = delete;

  ~RawProfileNames() {
    for (Function *F : Added)
      if (F->second.empty())
        Functions.erase(F->getKey());
  }

  /// Reads the names encoded in \p Section, and passes each through \p Remap.
  Error read(StringRef Section, function_ref<StringRef(StringRef)> Remap) {
    return readAndDecodeStrings(Section, [&](StringRef Name) -> Error {
      // Leave the diagnostic to InstrProfSymtab.
      if (Name.empty())
        return InstrProfSymtab().addFuncName(Name);
      StringRef NewName = Remap(Name);
      auto [It, IsNew] = Functions.try_emplace(NewName);
      if (IsNew) {
        Added.push_back(&*It);
        It->second.NameHash = IndexedInstrProf::ComputeHash(NewName);
      }
      bool HaveHash = It->second.NameHash && NewName.data() == Name.data() &&
                      NewName.size() == Name.size();
      Names.emplace_back(HaveHash ? It->second.NameHash
                                  : IndexedInstrProf::ComputeHash(Name),
                         &*It);
      return Error::success();
    });
  }

  /// Returns null if there is no such name.
  Function *lookup(uint64_t Hash) {
    if (Next == Names.size() || Names[Next].first != Hash) {
      if (Index.empty())
        for (size_t I = 0; I != Names.size(); ++I)
          Index.try_emplace(toKey(Names[I].first), I);
      auto It = Index.find(toKey(Hash));
      if (It == Index.end())
        return nullptr;
      Next = It->second;
    }
    return Names[Next++].second;
  }

private:
  /// A hash from a file can have any value, including DenseMap's reserved ones.
  using Key = std::pair<uint64_t, uint8_t>;
  static Key toKey(uint64_t Hash) { return {Hash, 0}; }

  FunctionMap &Functions;
  std::vector<Function *> Added;
  std::vector<std::pair<uint64_t, Function *>> Names;
  DenseMap<Key, size_t> Index;
  size_t Next = 0;
};

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_RAWPROFILENAMES_H
