//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file counts a site's values without a call, once the runtime has seen
/// them.
///
/// A site is one word: the distance from an empty table to the site's own,
/// which the runtime allocates and replaces as it learns of more values.
///
///   Table = Empty + *Site;
///   Entry = Table->Entries + (Key & Table->Mask) / sizeof(*Entry);
///   if (Entry->Key == Key) ++Entry->Count; else __llvm_profile_count_...();
///
/// The runtime makes a table large enough for each key to have an entry of its
/// own, so the branch is predictable however the targets alternate. The layout
/// has to match compiler-rt's InstrProfilingValueTables.c.
///
//===----------------------------------------------------------------------===//

#include "InstrProfLateLowering.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/ProfileData/InstrProfUpdateMode.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace {
#define INSTR_PROF_VALUE_PROF_MEMOP_API
#include "llvm/ProfileData/InstrProfData.inc"

/// The words of an empty table.
enum TableWord { Mask, Unused, FirstKey, FirstCount, NumTableWords };
} // namespace

/// All greater sizes count as this one.
static constexpr uint64_t MaxSize = 513;
static constexpr unsigned SizeShift = 16;

/// A size's key holds the size that stands for its range, and the number of the
/// range where the mask looks. It is never zero, which marks a free entry.
static GlobalVariable *getSizeKeys(Module &M) {
  SmallVector<uint32_t, 0> Keys;
  for (uint64_t Size = 0, Range = 0; Size <= MaxSize; ++Size) {
    uint64_t Rounded = InstrProfGetRangeRepValue(Size);
    Range += Rounded == Size;
    Keys.push_back(Rounded << SizeShift | Range << 4);
  }
  Constant *Init = ConstantDataArray::get(M.getContext(), Keys);
  return instrprof::getOrCreateVariable(M, "__llvm_profile_size_keys",
                                        Init->getType(), Init);
}

/// Returns the function to call for a new key. It takes the key, the data
/// record, the site's index, the site, and the address of the shared site.
static Function *getSlowPath(CallInst &Call, bool IsSize) {
  Module &M = *Call.getModule();
  IRBuilder<> Types(M.getContext());
  // The index is widened, as the targets differ in how they pass 32 bits.
  Type *IntPtrTy = Types.getIntPtrTy(M.getDataLayout());
  auto *Ty = FunctionType::get(Types.getVoidTy(),
                               {Types.getInt64Ty(), Types.getPtrTy(), IntPtrTy,
                                Types.getPtrTy(), IntPtrTy},
                               false);
  return instrprof::getOrCreateHelper(
      M, IsSize ? "__llvm_profile_count_size" : "__llvm_profile_count_target",
      Ty, GlobalValue::WeakAnyLinkage, [&](Function &F, IRBuilder<> &B) {
        Value *Key = F.getArg(0);
        B.CreateCall(Call.getCalledFunction(),
                     {IsSize ? B.CreateLShr(Key, SizeShift) : Key, F.getArg(1),
                      B.CreateTrunc(F.getArg(2), B.getInt32Ty())});
        B.CreateRetVoid();
      });
}

static void expand(CallInst &Call, Constant *Site, GlobalVariable *SizeKeys,
                   bool IsAtomic) {
  Module &M = *Call.getModule();
  IRBuilder<> B(&Call);
  Type *Int64Ty = B.getInt64Ty(), *IntPtrTy = B.getIntPtrTy(M.getDataLayout());
  auto Load = [&](Type *Ty, Value *Ptr, AtomicOrdering Ordering) {
    LoadInst *Result = B.CreateAlignedLoad(
        Ty, Ptr, Align(M.getDataLayout().getTypeStoreSize(Ty)));
    if (IsAtomic)
      Result->setAtomic(Ordering);
    return Result;
  };

  Value *Key = Call.getArgOperand(0);
  if (SizeKeys) {
    Value *Size = B.CreateSelect(B.CreateICmpULT(Key, B.getInt64(MaxSize)), Key,
                                 B.getInt64(MaxSize));
    Key =
        B.CreateZExt(B.CreateLoad(B.getInt32Ty(),
                                  B.CreateGEP(B.getInt32Ty(), SizeKeys, Size)),
                     Int64Ty);
  }
  GlobalVariable *Empty = instrprof::getOrCreateVariable(
      M, "__llvm_profile_empty_table", ArrayType::get(Int64Ty, NumTableWords));
  Empty->setAlignment(Align(8));
  Value *Table = B.CreateIntToPtr(
      B.CreateAdd(Load(IntPtrTy, Site, AtomicOrdering::Acquire),
                  B.CreatePtrToInt(Empty, IntPtrTy)),
      B.getPtrTy());
  Value *Entry =
      B.CreatePtrAdd(Table, B.CreateAnd(Key, B.CreateLoad(Int64Ty, Table)));
  Value *IsKnown = B.CreateICmpEQ(
      Load(Int64Ty, B.CreateConstGEP1_32(Int64Ty, Entry, FirstKey),
           AtomicOrdering::Monotonic),
      Key);

  Instruction *Known, *Unknown;
  SplitBlockAndInsertIfThenElse(
      IsKnown, &Call, &Known, &Unknown,
      MDBuilder(M.getContext()).createLikelyBranchWeights());
  B.SetInsertPoint(Known);
  Value *Count = B.CreateConstGEP1_32(Int64Ty, Entry, FirstCount);
  if (IsAtomic)
    B.CreateAtomicRMW(AtomicRMWInst::Add, Count, B.getInt64(1), Align(8),
                      AtomicOrdering::Monotonic);
  else
    instrprof::emitAdd(B, Count, B.getInt64(1));

  B.SetInsertPoint(Unknown);
  B.CreateCall(getSlowPath(Call, SizeKeys),
               {Key, Call.getArgOperand(1),
                B.CreateZExt(Call.getArgOperand(2), IntPtrTy), Site,
                B.CreatePtrToInt(Site, IntPtrTy)});
  Call.eraseFromParent();
}

void instrprof::expandValueSites(Module &M, bool IsAtomic) {
  // The copies of a site that inlining has made share one word.
  DenseMap<std::pair<Value *, Value *>, unsigned> Indices;
  SmallVector<std::pair<CallInst *, unsigned>> Calls;
  Function *CountSize = M.getFunction(getInstrProfValueProfMemOpFuncName());
  if (!CountSize && !M.getFunction(getInstrProfValueProfFuncName()))
    return;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (!Call || !Call->hasFnAttr(InstrProfInlineValueAttr))
        continue;
      Value *Data = Call->getArgOperand(1), *Index = Call->getArgOperand(2);
      if (isa<Constant>(Data) && isa<Constant>(Index))
        Calls.emplace_back(
            Call,
            Indices.try_emplace({Data, Index}, Indices.size()).first->second);
    }
  if (Calls.empty())
    return;

  Type *IntPtrTy = M.getDataLayout().getIntPtrType(M.getContext());
  auto *Ty = ArrayType::get(IntPtrTy, Indices.size());
  auto *Sites = new GlobalVariable(M, Ty, false, GlobalValue::PrivateLinkage,
                                   Constant::getNullValue(Ty), "__profvs");
  Sites->setSection(SitesSection);
  Sites->setAlignment(Align(8));
  GlobalVariable *SizeKeys = CountSize ? getSizeKeys(M) : nullptr;
  // Splitting a block moves what follows, so start from the end.
  for (auto [Call, Index] : reverse(Calls))
    expand(*Call,
           ConstantExpr::getGetElementPtr(IntPtrTy, Sites,
                                          ConstantInt::get(IntPtrTy, Index)),
           Call->getCalledFunction() == CountSize ? SizeKeys : nullptr,
           IsAtomic);
}
