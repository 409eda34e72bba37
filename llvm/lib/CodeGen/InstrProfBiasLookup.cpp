//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file emits the code that finds the current thread's counters. A
/// thread's first lookup fails and asks the runtime, so nothing has to know
/// when a thread starts.
///
/// A thread-local variable would not do in general. In a shared library it
/// costs a call, or a scarce static slot without which dlopen fails, and code
/// generation assumes that its address never changes within a function. So a
/// helper looks in a table that is indexed by a hash of the thread pointer.
///
/// On x86-64, a test comes before that call. Code for an executable has neither
/// of those problems, and tests a variable. Other code tests for the first
/// thread, whose counters are the shared ones.
///
//===----------------------------------------------------------------------===//

#include "InstrProfLateLowering.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

static cl::opt<bool>
    InlineLookup("instrprof-inline-thread-lookup", cl::Hidden, cl::init(true),
                 cl::desc("Find a thread's counters without a call on x86-64"));

/// A thread that finds its slot taken has to ask the runtime each time.
static constexpr unsigned TableBits = 10;
static constexpr unsigned X86FSAddressSpace = 257;

static Module &getModule(IRBuilder<> &B) {
  return *B.GetInsertBlock()->getModule();
}

static IntegerType *getWordTy(IRBuilder<> &B) {
  return B.getIntPtrTy(getModule(B).getDataLayout());
}

static Value *getSharedBias(IRBuilder<> &B) {
  return ConstantInt::get(getWordTy(B), 1);
}

static GlobalVariable *getFirstThread(IRBuilder<> &B) {
  return instrprof::getOrCreateVariable(
      getModule(B), "__llvm_profile_first_thread", getWordTy(B));
}

static GlobalVariable *getCache(IRBuilder<> &B) {
  Module &M = getModule(B);
  GlobalVariable *Cache = instrprof::getOrCreateVariable(
      M, "__llvm_profile_thread_bias", getWordTy(B));
  Cache->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  // Position-independent code for an executable can end up in a library, where
  // the local-exec model would not link. The runtime's definition is hidden.
  Cache->setVisibility(GlobalValue::DefaultVisibility);
  Cache->setDSOLocal(M.getPICLevel() == PICLevel::NotPIC);
  return Cache;
}

/// A slot is two words: a thread pointer and its bias.
static Value *getSlot(IRBuilder<> &B, Value *Thread) {
  auto *SlotTy = ArrayType::get(getWordTy(B), 2);
  GlobalVariable *Table = instrprof::getOrCreateVariable(
      getModule(B), "__llvm_profile_thread_slots",
      ArrayType::get(SlotTy, 1 << TableBits));
  Value *Hash = B.CreateMul(B.CreateTrunc(Thread, B.getInt32Ty()),
                            B.getInt32(0x9e3779b1));
  return B.CreateGEP(
      SlotTy, Table,
      B.CreateZExt(B.CreateLShr(Hash, 32 - TableBits), getWordTy(B)));
}

static Value *getBiasInSlot(IRBuilder<> &B, Value *Slot) {
  return B.CreateConstGEP1_32(getWordTy(B), Slot, 1);
}

/// Emits `Found ? Bias : EmitFallback()`.
static PHINode *emitOr(IRBuilder<> &B, Value *Found, Value *Bias,
                       function_ref<Value *()> EmitFallback) {
  BasicBlock *Head = B.GetInsertBlock();
  Instruction *Rest = &*B.GetInsertPoint();
  Instruction *Missing = SplitBlockAndInsertIfElse(
      Found, Rest, false,
      MDBuilder(B.getContext()).createLikelyBranchWeights());
  B.SetInsertPoint(Missing);
  Value *Fallback = EmitFallback();
  B.SetInsertPoint(Rest);
  PHINode *Result = B.CreatePHI(getWordTy(B), 2, "pgobias");
  Result->addIncoming(Bias, Head);
  Result->addIncoming(Fallback, Missing->getParent());
  return Result;
}

/// Without the runtime's help, every thread has the shared counters.
static void emitDefaultClaim(Function &F, IRBuilder<> &B) {
  Value *Thread = F.getArg(0), *Slot = F.getArg(1), *Cache = F.getArg(2);
  Value *InSlot = getBiasInSlot(B, Slot);
  B.CreateStore(getSharedBias(B), InSlot);
  B.CreateStore(getSharedBias(B),
                B.CreateSelect(B.CreateIsNull(Cache), InSlot, Cache));
  B.CreateStore(Thread, Slot)->setAtomic(AtomicOrdering::Release);
  B.CreateStore(Thread, getFirstThread(B));
  B.CreateRet(getSharedBias(B));
}

static Value *readThreadPointer(IRBuilder<> &B) {
  return B.CreatePtrToInt(
      B.CreateIntrinsic(B.getPtrTy(), Intrinsic::thread_pointer, {}),
      getWordTy(B));
}

static CallInst *callHelper(IRBuilder<> &B, StringRef Name, CallingConv::ID CC,
                            function_ref<void(IRBuilder<> &)> EmitBody) {
  CallInst *Call = B.CreateCall(instrprof::getOrCreateHelper(
      getModule(B), Name, FunctionType::get(getWordTy(B), false),
      GlobalValue::LinkOnceODRLinkage, [&](Function &F, IRBuilder<> &B) {
        F.setCallingConv(CC);
        EmitBody(B);
      }));
  Call->setCallingConv(CC);
  return Call;
}

static CallInst *askRuntime(IRBuilder<> &B, CallingConv::ID CC,
                            bool FillsCache) {
  StringRef Name =
      FillsCache ? "__llvm_profile_cache_bias" : "__llvm_profile_claim_bias";
  return callHelper(B, Name, CC, [&](IRBuilder<> &B) {
    Type *WordTy = getWordTy(B);
    Function *Claim = instrprof::getOrCreateHelper(
        getModule(B), "__llvm_profile_claim_counters",
        FunctionType::get(WordTy, {WordTy, B.getPtrTy(), B.getPtrTy()}, false),
        GlobalValue::WeakAnyLinkage, emitDefaultClaim);
    Value *Thread = readThreadPointer(B);
    Value *Cache = ConstantPointerNull::get(B.getPtrTy());
    if (FillsCache)
      Cache = B.CreateThreadLocalAddress(getCache(B));
    B.CreateRet(B.CreateCall(Claim, {Thread, getSlot(B, Thread), Cache}));
  });
}

static CallInst *searchTable(IRBuilder<> &B, CallingConv::ID CC) {
  return callHelper(B, "__llvm_profile_find_bias", CC, [&](IRBuilder<> &B) {
    Value *Thread = readThreadPointer(B), *Slot = getSlot(B, Thread);
    // A signal handler may fill the slot in between, so the order matters.
    Value *Found = B.CreateICmpEQ(
        B.CreateLoad(getWordTy(B), Slot, /*isVolatile=*/true), Thread);
    Value *Bias =
        B.CreateLoad(getWordTy(B), getBiasInSlot(B, Slot), /*isVolatile=*/true);
    ReturnInst *Ret = B.CreateRet(Bias);
    B.SetInsertPoint(Ret);
    Ret->setOperand(0, emitOr(B, Found, Bias, [&] {
                      return askRuntime(B, CC, /*FillsCache=*/false);
                    }));
  });
}

Instruction *instrprof::emitBiasLookup(Instruction *Before,
                                       const TargetMachine &TM,
                                       bool MayBeEarly) {
  IRBuilder<> B(Before);
  const Module &M = getModule(B);
  bool HasFS = TM.getTargetTriple().isX86_64() && !TM.getTargetTriple().isX32();
  CallingConv::ID CC = HasFS ? CallingConv::PreserveMost : CallingConv::C;
  if (MayBeEarly) {
    Value *IsRunning = B.CreateLoad(
        B.getInt32Ty(),
        getOrCreateVariable(getModule(B), "__llvm_profile_threads_running",
                            B.getInt32Ty()));
    return emitOr(B, B.CreateIsNull(IsRunning), getSharedBias(B),
                  [&] { return searchTable(B, CC); });
  }
  if (!HasFS || !InlineLookup) {
    SplitBlock(Before->getParent(), Before);
    B.SetInsertPoint(Before);
    return searchTable(B, CC);
  }

  // The fast instruction selector cannot address a thread-local variable.
  bool UsesCache =
      (!TM.isPositionIndependent() || M.getPIELevel() != PIELevel::Default) &&
      !TM.useEmulatedTLS() && !Before->getFunction()->hasOptNone();
  // Either is one load relative to %fs, with no address that could go stale.
  Constant *Address = ConstantPointerNull::get(B.getPtrTy(X86FSAddressSpace));
  LoadInst *Word = B.CreateLoad(getWordTy(B), UsesCache ? getCache(B) : Address,
                                /*isVolatile=*/true);
  markAccess(Word);
  if (UsesCache)
    return emitOr(B, B.CreateIsNotNull(Word), Word,
                  [&] { return askRuntime(B, CC, /*FillsCache=*/true); });
  Value *First = B.CreateLoad(getWordTy(B), getFirstThread(B));
  return emitOr(B, B.CreateICmpEQ(Word, First), getSharedBias(B),
                [&] { return searchTable(B, CC); });
}
