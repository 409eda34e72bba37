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

CounterPromotionSafety::CounterPromotionSafety(
    const Function &F, ReturnsNormallyFn ReturnsNormally, bool Continuous)
    : Hazards(findPolls(F)), Continuous(Continuous) {
  for (const Instruction &I : instructions(F))
    if (isEscape(I, ReturnsNormally))
      Hazards.push_back(&I);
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
}

SmallPtrSet<const Loop *, 8>
CounterPromotionSafety::pinCounters(LoopInfo &LI) const {
  SmallPtrSet<const Loop *, 8> Pinned;
  for (const Instruction *I : Hazards) {
    const Loop *L = LI.getLoopFor(I->getParent());
    while (L && Pinned.insert(L).second)
      L = L->getParentLoop();
  }

  for (const Loop *L : LI.getLoopsInReverseSiblingPreorder()) {
    if (Continuous || L->hasNoExitBlocks())
      Pinned.insert(L);
    // A call is not enough to stop LICM, since LTO may yet inline it.
    if (Pinned.contains(L))
      insertCompilerBarrier(*L);
  }
  NumPinnedLoops += Pinned.size();
  return Pinned;
}
