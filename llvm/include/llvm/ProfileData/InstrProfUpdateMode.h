//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file defines how instrumented code updates its counts. The choice is
/// kept in module flags, because code generation and the context-sensitive
/// stage may run in the linker, which does not see the compiler's options.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_INSTRPROFUPDATEMODE_H
#define LLVM_PROFILEDATA_INSTRPROFUPDATEMODE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Compiler.h"

namespace llvm {

class Module;

/// When modules are linked, the greatest mode wins. It is safe for the others.
enum class InstrProfUpdateMode {
  /// The instrumentation is emitted as it is, for any runtime and any target.
  None,
  /// The remaining modes need a Linux thread library, and count values inline.
  Single,
  Atomic,
  PerThread,
};

LLVM_ABI InstrProfUpdateMode getInstrProfUpdateMode(const Module &M);

/// Gives \p M the mode of the option -instrprof-update, unless it has one.
LLVM_ABI void setDefaultInstrProfUpdateMode(Module &M);

/// Marks a call of the value profiler that code generation is to expand.
inline constexpr StringLiteral InstrProfInlineValueAttr = "instrprof-inline";

/// Marks a load or store of code generation's own making, which even the fast
/// instruction selector has to turn into a single instruction.
inline constexpr StringLiteral InstrProfAccessMetadata = "instrprof.access";

} // namespace llvm

#endif // LLVM_PROFILEDATA_INSTRPROFUPDATEMODE_H
