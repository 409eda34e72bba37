//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A signal handler shares its thread's counters with the code that it
/// interrupts. If that code holds a counter in a register, it will overwrite
/// what the handler adds. The optimizer arranges just that, when it moves a
/// load out of a loop or vectorizes neighboring counters:
///
///   Old = *Counter;  ...  *Counter = New;
///
/// This file rewrites the store as `*Counter += New - Old`, where Old is the
/// last value that the function loaded or stored.
///
//===----------------------------------------------------------------------===//

#include "InstrProfLateLowering.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/ProfileData/InstrProfUpdateMode.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include <map>

using namespace llvm;
using namespace PatternMatch;

static constexpr unsigned CounterSize = sizeof(uint64_t);

namespace {

/// The loads and stores of one counter, in order.
using Accesses = SmallVector<Instruction *, 2>;

struct ArrayAccesses {
  /// By offset.
  std::map<uint64_t, Accesses> Counters;
  /// Whether there are accesses that could be to any of the counters.
  bool IsObscure = false;
};

} // namespace

void instrprof::markAccess(Instruction *I) {
  if (I->getFunction()->hasOptNone())
    I->setMetadata(InstrProfAccessMetadata, MDNode::get(I->getContext(), {}));
}

void instrprof::emitAdd(IRBuilder<> &B, Value *Ptr, Value *Amount) {
  Value *Old = B.CreateLoad(Amount->getType(), Ptr);
  markAccess(B.CreateStore(B.CreateAdd(Old, Amount), Ptr));
}

static bool isPlainAdd(Instruction *Store) {
  Instruction *Add = Store->getPrevNode();
  Instruction *Load = Add ? Add->getPrevNode() : nullptr;
  return isa_and_nonnull<LoadInst>(Load) && Load->getType()->isIntegerTy(64) &&
         Load->hasOneUse() && Load->getOperand(0) == Store->getOperand(1) &&
         Store->getOperand(0) == Add &&
         match(Add, m_OneUse(m_c_Add(m_Specific(Load), m_Value())));
}

/// Keeps the last value of a counter in a new variable, and has each store that
/// is to be rewritten subtract it. Returns null if there is none.
static AllocaInst *subtractKnown(const Accesses &All,
                                 SmallVectorImpl<StoreInst *> &Stores,
                                 SmallVectorImpl<WeakTrackingVH> &MaybeDead) {
  size_t First = Stores.size();
  for (Instruction *I : All) {
    auto *Store = dyn_cast<StoreInst>(I);
    if (Store && isPlainAdd(Store))
      instrprof::markAccess(Store);
    else if (Store)
      Stores.push_back(Store);
  }
  if (Stores.size() == First)
    return nullptr;

  IRBuilder<> B(&All.front()->getFunction()->getEntryBlock().front());
  AllocaInst *Known = B.CreateAlloca(B.getInt64Ty());
  // If the code was outlined, the load may be in the caller.
  LoadInst *OnEntry = B.CreateAlignedLoad(
      Known->getAllocatedType(), getLoadStorePointerOperand(All.front()),
      Align(CounterSize));
  B.CreateStore(OnEntry, Known);
  MaybeDead.push_back(OnEntry);
  for (Instruction *I : All) {
    B.SetInsertPoint(I->getNextNode());
    B.CreateStore(isa<LoadInst>(I) ? I : I->getOperand(0), Known);
  }
  for (StoreInst *Store : drop_begin(Stores, First)) {
    B.SetInsertPoint(Store);
    Value *Old = B.CreateLoad(Known->getAllocatedType(), Known);
    Store->setOperand(0, B.CreateSub(Store->getValueOperand(), Old));
  }
  return Known;
}

/// Replaces a store of `New - Old` by an addition of it.
static void replaceByAdd(StoreInst *Store) {
  IRBuilder<> B(Store);
  Value *Amount = Store->getValueOperand(), *Ptr = Store->getPointerOperand();
  if (Value *Simpler = simplifyInstruction(cast<Instruction>(Amount),
                                           Store->getDataLayout()))
    Amount = Simpler;
  instrprof::emitAdd(B, Ptr, Amount);
  Store->eraseFromParent();
}

/// Looks through an addition, so that the old count can cancel out.
static Value *getElement(IRBuilder<> &B, Value *Vector, unsigned Index) {
  auto Get = [&](Value *V) {
    Value *Element = findScalarElement(V, Index);
    return Element ? Element : B.CreateExtractElement(V, Index);
  };
  Value *Left, *Right;
  if (!match(Vector, m_Add(m_Value(Left), m_Value(Right))))
    return Get(Vector);
  Left = Get(Left);
  return B.CreateAdd(Left, Get(Right));
}

/// Splits the loads and stores of vectors of counters.
static void scalarize(Function &F, SmallVectorImpl<WeakTrackingVH> &MaybeDead) {
  SmallVector<Instruction *> Vectors;
  for (Instruction &I : instructions(F))
    if (Value *Ptr = getLoadStorePointerOperand(&I);
        Ptr && isa<FixedVectorType>(getLoadStoreType(&I)) &&
        getLoadStoreType(&I)->isIntOrIntVectorTy(8 * CounterSize) &&
        instrprof::getCounterArray(Ptr))
      Vectors.push_back(&I);
  std::stable_partition(Vectors.begin(), Vectors.end(), IsaPred<LoadInst>);

  for (Instruction *I : Vectors) {
    IRBuilder<> B(I);
    auto *Ty = cast<FixedVectorType>(getLoadStoreType(I));
    auto *Store = dyn_cast<StoreInst>(I);
    Value *Vector = Store ? Store->getValueOperand() : PoisonValue::get(Ty);
    for (unsigned Index = 0; Index != Ty->getNumElements(); ++Index) {
      Value *Ptr = B.CreateConstGEP1_32(B.getInt64Ty(),
                                        getLoadStorePointerOperand(I), Index);
      if (Store)
        B.CreateStore(getElement(B, Vector, Index), Ptr);
      else
        Vector = B.CreateInsertElement(
            Vector, B.CreateLoad(B.getInt64Ty(), Ptr), Index);
    }
    if (!Store)
      I->replaceAllUsesWith(Vector);
    I->eraseFromParent();
    MaybeDead.push_back(Vector);
  }
}

/// Returns true if \p I chooses an address only to add to what is there. No
/// other store depends on such an addition.
static bool choosesPlainAdd(Instruction &I) {
  SmallSetVector<Instruction *, 4> Choices;
  Choices.insert(&I);
  for (size_t Next = 0; Next != Choices.size(); ++Next) {
    if (!isa<PHINode, SelectInst>(Choices[Next]))
      return false;
    for (User *U : Choices[Next]->users()) {
      auto *Access = cast<Instruction>(U);
      if (isa<LoadInst>(Access))
        Access = Access->getNextNode()->getNextNode();
      if (!Access || !isa<StoreInst>(Access) || !isPlainAdd(Access))
        Choices.insert(cast<Instruction>(U));
    }
  }
  return true;
}

void instrprof::makeCounterStoresAdditive(Function &F) {
  SmallVector<WeakTrackingVH> MaybeDead;
  scalarize(F, MaybeDead);

  const DataLayout &DL = F.getDataLayout();
  MapVector<const GlobalVariable *, ArrayAccesses> Arrays;
  for (Instruction &I : instructions(F))
    for (Value *Operand : I.operands()) {
      const GlobalVariable *GV = getCounterArray(Operand);
      if (!GV)
        continue;
      APInt Offset(DL.getIndexTypeSizeInBits(GV->getType()), 0);
      if (getLoadStorePointerOperand(&I) == Operand && !I.isAtomic() &&
          getLoadStoreType(&I)->isIntegerTy(8 * CounterSize) &&
          Operand->stripAndAccumulateConstantOffsets(DL, Offset, true) == GV)
        Arrays[GV].Counters[Offset.getZExtValue()].push_back(&I);
      else if (!Arrays[GV].IsObscure)
        Arrays[GV].IsObscure = !choosesPlainAdd(I);
    }

  SmallVector<StoreInst *> Stores;
  SmallVector<AllocaInst *> Variables;
  for (const ArrayAccesses &Array : make_second_range(Arrays))
    if (!Array.IsObscure)
      for (const Accesses &All : make_second_range(Array.Counters))
        if (AllocaInst *Known = subtractKnown(All, Stores, MaybeDead))
          Variables.push_back(Known);
  if (Stores.empty())
    return;
  DominatorTree DT(F);
  PromoteMemToReg(Variables, DT);
  for (StoreInst *Store : Stores) {
    MaybeDead.push_back(Store->getValueOperand());
    replaceByAdd(Store);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(MaybeDead);
}
