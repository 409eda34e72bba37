//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InstrProfLateLowering.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/ProfileData/InstrProfUpdateMode.h"

using namespace llvm;

static void shareAcrossObjects(GlobalObject &GO) {
  GO.setVisibility(GlobalValue::HiddenVisibility);
  GO.setComdat(GO.getParent()->getOrInsertComdat(GO.getName()));
}

Function *instrprof::getOrCreateHelper(
    Module &M, StringRef Name, FunctionType *Ty,
    GlobalValue::LinkageTypes Linkage,
    function_ref<void(Function &, IRBuilder<> &)> EmitBody) {
  if (Function *F = M.getFunction(Name))
    return F;
  Function *F = Function::createWithDefaultAttr(
      Ty, Linkage, M.getDataLayout().getProgramAddressSpace(), Name, &M);
  shareAcrossObjects(*F);
  F->setDoesNotThrow();
  F->setNoSync();
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "", F));
  EmitBody(*F, B);
  return F;
}

GlobalVariable *instrprof::getOrCreateVariable(Module &M, StringRef Name,
                                               Type *Ty, Constant *Init) {
  if (GlobalVariable *GV = M.getGlobalVariable(Name))
    return GV;
  auto *GV = new GlobalVariable(M, Ty, /*isConstant=*/Init != nullptr,
                                GlobalValue::WeakAnyLinkage,
                                Init ? Init : Constant::getNullValue(Ty), Name);
  shareAcrossObjects(*GV);
  return GV;
}

const GlobalVariable *instrprof::getCounterArray(const Value *V) {
  if (!isa<Constant>(V))
    return nullptr;
  while (const auto *GEP = dyn_cast<GEPOperator>(V))
    V = GEP->getPointerOperand();
  const auto *GV = dyn_cast<GlobalVariable>(V);
  if (!GV || !GV->getValueType()->isArrayTy())
    return nullptr;
  // Threads can share counters of one byte, which are only ever set.
  bool IsCounters =
      GV->getName().starts_with(getInstrProfCountersVarPrefix()) &&
      GV->getValueType()->getArrayElementType()->isIntegerTy(64);
  return IsCounters || GV->getSection() == SitesSection ? GV : nullptr;
}

/// In a static executable, the resolvers of indirect functions run before there
/// is a thread pointer.
static SmallPtrSet<const Function *, 4> findEarlyFunctions(const Module &M) {
  SmallPtrSet<const Function *, 4> Early;
  SmallVector<const Function *> Worklist;
  for (const GlobalIFunc &IFunc : M.ifuncs())
    Worklist.push_back(IFunc.getResolverFunction());
  while (!Worklist.empty())
    if (const Function *F = Worklist.pop_back_val();
        F && Early.insert(F).second)
      for (const Instruction &I : instructions(F))
        if (const auto *Call = dyn_cast<CallBase>(&I))
          Worklist.push_back(Call->getCalledFunction());
  return Early;
}

bool llvm::lowerInstrProfLate(Module &M, const TargetMachine &TM) {
  InstrProfUpdateMode Mode = getInstrProfUpdateMode(M);
  if (Mode == InstrProfUpdateMode::None)
    return false;
  // Counters that are relocated into a file have to stay there.
  if (Mode == InstrProfUpdateMode::PerThread &&
      M.getGlobalVariable(getInstrProfCounterBiasVarName(), true))
    Mode = InstrProfUpdateMode::Atomic;

  SmallPtrSet<const Function *, 4> Early = findEarlyFunctions(M);
  SmallVector<Function *> Functions;
  for (Function &F : M)
    if (!F.isDeclarationForLinker())
      Functions.push_back(&F);
  if (Mode == InstrProfUpdateMode::PerThread)
    for (Function *F : Functions)
      instrprof::makeCounterStoresAdditive(*F);
  instrprof::expandValueSites(M, Mode == InstrProfUpdateMode::Atomic);
  if (Mode == InstrProfUpdateMode::PerThread)
    for (Function *F : Functions)
      instrprof::useThreadCounters(*F, TM, Early.contains(F));
  return true;
}
