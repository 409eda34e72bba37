//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares how heap profiles are added together. The sum depends
/// neither on their order nor on how they are grouped.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_MEMPROFMERGE_H
#define LLVM_PROFILEDATA_MEMPROFMERGE_H

#include "llvm/ProfileData/IndexedMemProfData.h"
#include "llvm/Support/Compiler.h"

namespace llvm::memprof {

/// Leaves one allocation site and one call site for each call stack, at the
/// place of the first.
LLVM_ABI void combineEqualContexts(IndexedMemProfRecord &Record);

/// Does so for all records, and puts them and their sites in an order that
/// depends only on their content.
LLVM_ABI void makeCanonical(IndexedMemProfData &Data);

/// Returns \p Sum, which may be null, plus \p Weight times \p More.
LLVM_ABI Expected<std::unique_ptr<DataAccessProfData>>
addDataAccesses(const DataAccessProfData *Sum, const DataAccessProfData &More,
                uint64_t Weight = 1);

} // namespace llvm::memprof

#endif // LLVM_PROFILEDATA_MEMPROFMERGE_H
