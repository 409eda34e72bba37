//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CounterPromotionSafety.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

#define DEBUG_TYPE "instrprof"

STATISTIC(NumPinnedLoops, "Number of loops whose counters stay in memory");
STATISTIC(NumBarriers, "Number of compiler barriers added to such loops");

CounterPromotionSafety::CounterPromotionSafety(
    const Function &F, ReturnsNormallyFn ReturnsNormally, bool Continuous)
    : Hazards(findPolls(F)), Continuous(Continuous) {
  for (const Instruction &I : instructions(F))
    if (isEscape(I, ReturnsNormally))
      Hazards.push_back(&I);
}

/// Returns true if later passes must assume that \p I reads the counters. A
/// function with a body may yet be inlined, or be given attributes.
static bool isOpaqueCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call ||
      !isRefSet(Call->getMemoryEffects().getModRef(IRMemLocation::Other)))
    return false;
  const Function *Callee = Call->getCalledFunction();
  return !Callee || Callee->isDeclaration();
}

static void insertWithParents(SmallPtrSetImpl<const Loop *> &Loops,
                              const Loop *L) {
  while (L && Loops.insert(L).second)
    L = L->getParentLoop();
}

/// Makes all of memory be up to date at the head of \p L, without any code.
static void insertCompilerBarrier(const Loop &L) {
  BasicBlock *Header = L.getHeader();
  BasicBlock::iterator InsertPt = Header->getFirstInsertionPt();
  if (InsertPt == Header->end())
    return;
  IRBuilder<> Builder(Header, InsertPt);
  Builder
      .CreateCall(InlineAsm::get(FunctionType::get(Builder.getVoidTy(), false),
                                 "", "~{memory}", /*hasSideEffects=*/true))
      ->setDoesNotThrow();
  ++NumBarriers;
}

SmallPtrSet<const Loop *, 8>
CounterPromotionSafety::pinCounters(LoopInfo &LI) const {
  SmallPtrSet<const Loop *, 8> Pinned, Opaque;
  for (const Instruction *I : Hazards) {
    const Loop *L = LI.getLoopFor(I->getParent());
    insertWithParents(Pinned, L);
    if (isOpaqueCall(*I))
      insertWithParents(Opaque, L);
  }

  for (const Loop *L : LI.getLoopsInReverseSiblingPreorder()) {
    if (Continuous || L->hasNoExitBlocks())
      Pinned.insert(L);
    if (Pinned.contains(L) && !Opaque.contains(L))
      insertCompilerBarrier(*L);
  }
  NumPinnedLoops += Pinned.size();
  return Pinned;
}
