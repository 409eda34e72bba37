//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The last step of lowering profile instrumentation, for modules that have an
/// InstrProfUpdateMode.
///
/// It comes after the optimizer, which so sees plain globals and one call for
/// each value site, and inlines and promotes as it would without it. By now
/// coroutines have been split, and it is known which calls remain.
///
/// Every symbol that the result needs from the runtime has a weak definition in
/// the module. With another runtime, the program counts in the shared counters
/// and calls the ordinary value profiler.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_CODEGEN_INSTRPROFLATELOWERING_H
#define LLVM_LIB_CODEGEN_INSTRPROFLATELOWERING_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {

class TargetMachine;

/// Returns true if \p M was changed.
bool lowerInstrProfLate(Module &M, const TargetMachine &TM);

namespace instrprof {

/// Returns the hidden function \p Name, and has \p EmitBody define it if it is
/// new. With WeakAnyLinkage, the runtime's definition takes its place.
Function *
getOrCreateHelper(Module &M, StringRef Name, FunctionType *Ty,
                  GlobalValue::LinkageTypes Linkage,
                  function_ref<void(Function &, IRBuilder<> &)> EmitBody);

/// Likewise for a weak variable, which is zero unless \p Init is given.
GlobalVariable *getOrCreateVariable(Module &M, StringRef Name, Type *Ty,
                                    Constant *Init = nullptr);

inline constexpr StringLiteral SitesSection = "__llvm_prf_sites";

/// Returns the counters or value sites that the constant \p V points into.
const GlobalVariable *getCounterArray(const Value *V);

/// Expands the marked calls of the value profiler.
void expandValueSites(Module &M, bool IsAtomic);

/// Attaches InstrProfAccessMetadata, if the fast selector will see \p I.
void markAccess(Instruction *I);

/// Emits `*Ptr += Amount` in the form that becomes one instruction on x86.
void emitAdd(IRBuilder<> &B, Value *Ptr, Value *Amount);

/// Has each store to a counter add to what is in memory at that moment.
void makeCounterStoresAdditive(Function &F);

/// Finds the current thread's bias: one more than the distance from the shared
/// counters to its own. Returns it, at the start of a new block that goes on
/// with \p Before. If \p MayBeEarly, there may be no thread pointer yet.
Instruction *emitBiasLookup(Instruction *Before, const TargetMachine &TM,
                            bool MayBeEarly);

/// Has \p F use the counters and value sites of the thread that runs it.
void useThreadCounters(Function &F, const TargetMachine &TM, bool MayBeEarly);

} // namespace instrprof
} // namespace llvm

#endif // LLVM_LIB_CODEGEN_INSTRPROFLATELOWERING_H
