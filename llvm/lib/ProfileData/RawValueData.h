//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares the handling of value data in further runs of a program.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_PROFILEDATA_RAWVALUEDATA_H
#define LLVM_LIB_PROFILEDATA_RAWVALUEDATA_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ProfileData/InstrProf.h"
#include <cstdint>
#include <memory>

namespace llvm {

/// Turns the addresses in raw value data into hashes of names.
class RawAddressMap {
public:
  explicit RawAddressMap(std::unique_ptr<InstrProfSymtab> Symtab)
      : Symtab(std::move(Symtab)) {}

  /// \p Data is from a run in which all addresses were higher by \p Slide than
  /// in the symbol table.
  void resolve(ValueProfData &Data, uint64_t Slide);

  InstrProfSymtab &getSymtab() { return *Symtab; }

private:
  std::unique_ptr<InstrProfSymtab> Symtab;
  /// The few functions that are called indirectly, which are found here much
  /// sooner than among all the others.
  DenseMap<uint64_t, uint64_t> Callees;
};

/// Merges \p Data, times \p Weight, into \p Record in place, with the result of
/// InstrProfRecord::merge and sortValueData. That works in the usual case that
/// it only raises counts. Otherwise this returns false and changes nothing.
bool addKnownValues(InstrProfRecord &Record, ValueProfData &Data,
                    uint64_t Weight);

} // namespace llvm

#endif // LLVM_LIB_PROFILEDATA_RAWVALUEDATA_H
