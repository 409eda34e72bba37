//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file gives each thread its own counters.
///
/// The runtime maps a copy of the counters for each thread, at a distance from
/// the shared ones that we call its bias. Every address of a counter gets the
/// bias added. A function looks it up on entry, and again after each call that
/// could come back on another thread, as it does in a fiber:
///
///   Bias = lookup();  ++*(&Counter[0] + Bias);  call();
///   Bias = lookup();  ++*(&Counter[1] + Bias);
///
//===----------------------------------------------------------------------===//

#include "InstrProfLateLowering.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

/// A switch whose cases only count can become a table of counter addresses.
static bool isLoadOfCounterAddress(const Value *V) {
  const auto *Load = dyn_cast<LoadInst>(V);
  if (!Load || !Load->getType()->isPointerTy())
    return false;
  const auto *Table =
      dyn_cast<GlobalVariable>(getUnderlyingObject(Load->getPointerOperand()));
  return Table && Table->isConstant() && Table->hasDefinitiveInitializer() &&
         isa<ConstantArray>(Table->getInitializer()) &&
         all_of(Table->getInitializer()->operands(), [](const Value *Element) {
           return isa<UndefValue>(Element) ||
                  instrprof::getCounterArray(Element);
         });
}

static bool needsBias(const Value *V) {
  if (!V->getType()->isPtrOrPtrVectorTy())
    return false;
  if (const auto *Vector = dyn_cast<ConstantVector>(V))
    return any_of(Vector->operands(), instrprof::getCounterArray);
  return instrprof::getCounterArray(V) || isLoadOfCounterAddress(V);
}

/// A timestamp is set once, by whichever thread comes first.
static bool usesSharedCounters(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledOperand()->getName() ==
                     INSTR_PROF_QUOTE(INSTR_PROF_PROFILE_SET_TIMESTAMP);
}

static bool mayChangeThread(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  // An empty one is a barrier for the optimizer, and often in a hot loop.
  const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand());
  if (Asm && Asm->getAsmString().trim().empty())
    return false;
  return !Call->hasFnAttr(Attribute::NoSync) && !Call->onlyReadsMemory() &&
         !Call->onlyAccessesInaccessibleMemOrArgMem();
}

/// Returns the instruction before which the operand \p U is needed.
static Instruction *getPosition(const Use &U) {
  if (auto *Phi = dyn_cast<PHINode>(U.getUser()))
    return Phi->getIncomingBlock(U)->getTerminator();
  return cast<Instruction>(U.getUser());
}

/// Returns the instructions before which to look up the bias, so that each of
/// \p Users has a lookup after the last change of thread. There is none in a
/// loop without calls. Those of one block are listed last to first.
static SmallVector<Instruction *>
placeLookups(Function &F, const DenseSet<const Instruction *> &Users) {
  auto StartsAfresh = [](const BasicBlock *BB) {
    return BB->isEntryBlock() || any_of(predecessors(BB), [](auto *Pred) {
             return mayChangeThread(*Pred->getTerminator());
           });
  };
  const Instruction *AfterAllocas =
      &*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  // Walk backward from each use, up to the changes of thread.
  DenseSet<const Instruction *> Lookups, Visited;
  SmallVector<const Instruction *> Worklist(Users.begin(), Users.end());
  while (!Worklist.empty()) {
    const Instruction *I = Worklist.pop_back_val();
    if (!Visited.insert(I).second)
      continue;
    const BasicBlock *BB = I->getParent();
    const Instruction *Previous = I->getPrevNode();
    bool IsFirst = I == AfterAllocas || !Previous || isa<PHINode>(Previous) ||
                   Previous->isEHPad();
    if (IsFirst ? StartsAfresh(BB) : mayChangeThread(*Previous))
      Lookups.insert(I);
    else if (!IsFirst)
      Worklist.push_back(Previous);
    else
      for (const BasicBlock *Pred : predecessors(BB))
        Worklist.push_back(Pred->getTerminator());
  }

  SmallVector<Instruction *> Result;
  for (BasicBlock &BB : F)
    for (Instruction &I : reverse(BB))
      if (Lookups.contains(&I))
        Result.push_back(&I);
  return Result;
}

/// A fixed-size alloca has to stay in the entry block when that is split.
static void hoistAllocas(BasicBlock &Entry) {
  BasicBlock::iterator First = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I : make_early_inc_range(make_range(First, Entry.end())))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I);
        Alloca && Alloca->isStaticAlloca())
      Alloca->moveBefore(First);
}

static Value *addBias(IRBuilder<> &B, Value *Address, Value *Bias) {
  if (auto *Vector = dyn_cast<ConstantVector>(Address)) {
    for (const Use &Element : Vector->operands())
      if (instrprof::getCounterArray(Element))
        Address = B.CreateInsertElement(Address, addBias(B, Element, Bias),
                                        Element.getOperandNo());
    return Address;
  }
  // With the constant offset outside, an array's counters share one register.
  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  APInt Offset(DL.getIndexTypeSizeInBits(Address->getType()), 0);
  Value *Array = Address->stripAndAccumulateConstantOffsets(DL, Offset, true);
  return B.CreatePtrAdd(B.CreatePtrAdd(Array, Bias), B.getInt(Offset - 1));
}

void instrprof::useThreadCounters(Function &F, const TargetMachine &TM,
                                  bool MayBeEarly) {
  SmallVector<Use *> Uses;
  DenseSet<const Instruction *> Users;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands())
      if (needsBias(U) && !usesSharedCounters(I)) {
        Uses.push_back(&U);
        Users.insert(getPosition(U));
      }
  if (Uses.empty())
    return;

  hoistAllocas(F.getEntryBlock());
  IRBuilder<> B(&F.getEntryBlock().front());
  AllocaInst *Bias =
      B.CreateAlloca(B.getIntPtrTy(F.getDataLayout()), nullptr, "pgobias");
  for (Instruction *Before : placeLookups(F, Users)) {
    Instruction *Found = emitBiasLookup(Before, TM, MayBeEarly);
    B.SetInsertPoint(Found->getNextNode());
    B.CreateStore(Found, Bias);
  }

  // Each lookup now starts a block, so a block has one bias throughout.
  // An address is computed at its first use in a block. A phi's is the last.
  std::stable_partition(Uses.begin(), Uses.end(),
                        [](Use *U) { return !isa<PHINode>(U->getUser()); });
  DenseMap<std::pair<Value *, BasicBlock *>, Value *> Addresses;
  for (Use *U : Uses) {
    Instruction *Position = getPosition(*U);
    BasicBlock *BB = Position->getParent();
    Value *&Biased = Addresses[{U->get(), BB}];
    if (!Biased) {
      B.SetInsertPoint(Position);
      Biased =
          addBias(B, U->get(), B.CreateLoad(Bias->getAllocatedType(), Bias));
    }
    U->set(Biased);
  }
  DominatorTree DT(F);
  PromoteMemToReg(Bias, DT);
}
