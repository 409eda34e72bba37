//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AbnormalFlow.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

bool llvm::isDeclaredToReturnNormally(const Function &F) {
  return F.willReturn() && F.doesNotThrow() &&
         !F.hasFnAttribute(Attribute::ReturnsTwice);
}

static bool clobbersMemory(const InlineAsm &Asm) {
  return Asm.getConstraintString().contains("~{memory}");
}

/// A system call has to clobber memory. Alignment directives, optimization
/// barriers and arithmetic either do not, or are empty.
static bool isEscape(const InlineAsm &Asm) {
  return Asm.canThrow() ||
         (!Asm.getAsmString().trim().empty() && clobbersMemory(Asm));
}

bool llvm::isEscape(const Instruction &I, ReturnsNormallyFn ReturnsNormally) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<InstrProfInstBase>(Call))
    return false;
  if (Call->doesNotReturn() || Call->hasFnAttr(Attribute::ReturnsTwice))
    return true;
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return ::isEscape(*Asm);
  const Function *Callee = Call->getCalledFunction();
  if (!Callee)
    return true;
  if (!Callee->isIntrinsic())
    return !ReturnsNormally(*Callee);
  // Many target intrinsics lack `willreturn`, but what they touch rules it in.
  return !isDeclaredToReturnNormally(*Callee) &&
         !(Callee->doesNotThrow() && Callee->onlyAccessesArgMemory());
}

static bool isSharedRead(const Instruction &I) {
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return !Load->isSimple();
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(I);
}

/// After a barrier, a plain load may see what another thread has written.
static bool isBarrier(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const auto *Asm =
      Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
  return isa<FenceInst>(I) || (Asm && clobbersMemory(*Asm));
}

SmallVector<const Instruction *> llvm::findPolls(const Function &F) {
  SmallVector<const Instruction *> Polls(
      make_pointer_range(make_filter_range(instructions(F), isBarrier)));
  if (none_of(instructions(F), isSharedRead))
    return Polls;

  // Find the values that are branched on or get out of sight. One that only
  // goes to a volatile store, as in `Sink += X`, is neither.
  DenseSet<const Instruction *> Steering;
  SmallVector<const Instruction *> Worklist;
  for (const Instruction &I : instructions(F))
    if (I.isTerminator() || isa<CallBase>(I) ||
        (isa<StoreInst>(I) && !I.isVolatile()))
      Worklist.push_back(&I);
  while (!Worklist.empty())
    for (const Value *Operand : Worklist.pop_back_val()->operands())
      if (const auto *I = dyn_cast<Instruction>(Operand))
        if (Steering.insert(I).second)
          Worklist.push_back(I);

  for (const Instruction &I : instructions(F))
    if (isSharedRead(I) && Steering.contains(&I))
      Polls.push_back(&I);
  return Polls;
}

DenseSet<const BasicBlock *>
llvm::findBlocksReachingEnd(const Function &F,
                            function_ref<bool(const BasicBlock &)> IsEnd) {
  DenseSet<const BasicBlock *> Reaching;
  SmallVector<const BasicBlock *> Worklist;
  for (const BasicBlock &BB : F)
    if (succ_empty(&BB) && IsEnd(BB))
      Worklist.push_back(&BB);
  while (!Worklist.empty())
    if (const BasicBlock *BB = Worklist.pop_back_val();
        Reaching.insert(BB).second)
      append_range(Worklist, predecessors(BB));
  return Reaching;
}

SmallVector<const BasicBlock *> llvm::findEndlessCycles(const Function &F) {
  SmallVector<const BasicBlock *> Headers;
  DenseSet<const BasicBlock *> Ending =
      findBlocksReachingEnd(F, [](const BasicBlock &) { return true; });
  if (Ending.size() == F.size())
    return Headers;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> Backedges;
  FindFunctionBackedges(F, Backedges);
  for (const BasicBlock *Header : make_second_range(Backedges))
    if (!Ending.contains(Header))
      Headers.push_back(Header);
  return Headers;
}

ReturningFunctions::ReturningFunctions(const Module &M) {
  // Whether a function escapes is decided by its source, so unlike most
  // attributes this holds for any definition that the ODR allows.
  for (const Function &F : M)
    if (!F.isDeclaration() && !F.isInterposable() &&
        !F.hasFnAttribute(Attribute::Naked))
      ByBody.insert(&F);

  // Assume the best of those, and then pass each exception on to its callers.
  DenseMap<const Function *, SmallVector<const Function *, 2>> Callers;
  SmallVector<const Function *> Escaping;
  for (const Function &F : M) {
    if (!ByBody.contains(&F))
      continue;
    auto AssumeReturns = [&](const Function &Callee) {
      if (isDeclaredToReturnNormally(Callee))
        return true;
      Callers[&Callee].push_back(&F);
      return ByBody.contains(&Callee);
    };
    auto IsEscape = [&](const Instruction &I) {
      return isEscape(I, AssumeReturns);
    };
    if (any_of(instructions(F), IsEscape) || !findPolls(F).empty() ||
        !findEndlessCycles(F).empty())
      Escaping.push_back(&F);
  }
  while (!Escaping.empty())
    if (const Function *F = Escaping.pop_back_val(); ByBody.erase(F))
      append_range(Escaping, Callers[F]);
}

bool ReturningFunctions::operator()(const Function &F) const {
  return isDeclaredToReturnNormally(F) || ByBody.contains(&F);
}
