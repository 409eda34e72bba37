//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file defines what can become of a function's IR-level profile, and how
/// the compiler's remarks say so to `llvm-profdata audit`.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_INSTRPROFUSE_H
#define LLVM_PROFILEDATA_INSTRPROFUSE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/MathExtras.h"

namespace llvm::pgo_use {

/// If a function is compiled several times, the first of its outcomes stands.
enum class Outcome {
  Applied,
  /// The function has been edited or renamed, and has what still holds.
  Recovered,
  TooManyCriticalEdges,
  CounterMismatch,
  HashMismatch,
  Ambiguous,
  Malformed,
  NoProfile,
};

/// The name of each outcome's remark.
inline constexpr StringLiteral OutcomeNames[] = {
    "Applied",         "Recovered",    "TooManyCriticalEdges",
    "CounterMismatch", "HashMismatch", "Ambiguous",
    "Malformed",       "NoProfile"};

inline StringRef getName(Outcome O) { return OutcomeNames[unsigned(O)]; }

inline constexpr char RemarkPass[] = "pgo-instr-use";

/// A remark has this pair of arguments for each record that it is about.
inline constexpr StringLiteral NameMD5Key = "NameMD5";
inline constexpr StringLiteral HashKey = "Hash";

/// Returns the sum of a record's counters. A mark of hotness counts nothing.
inline uint64_t getTotalCount(const InstrProfRecord &Record) {
  uint64_t Total = 0;
  for (uint64_t Count : Record.Counts)
    if (Count <= getInstrMaxCountValue())
      Total = SaturatingAdd(Total, Count);
  return Total;
}

} // namespace llvm::pgo_use

#endif // LLVM_PROFILEDATA_INSTRPROFUSE_H
