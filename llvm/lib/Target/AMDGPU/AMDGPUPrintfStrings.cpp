//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPUPrintfStrings.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include <numeric>

using namespace llvm;
using namespace llvm::AMDGPU;

/// The most values to follow for one pointer. A pointer that moves in a loop
/// has no end of them.
static constexpr unsigned MaxValues = 4096;

namespace {
/// Replaces the loads of a variable, and leaves its stores for the debugger.
class StoreForwarder final : public LoadAndStorePromoter {
public:
  StoreForwarder(ArrayRef<const Instruction *> Accesses, SSAUpdater &Updater,
                 DenseMap<Value *, Value *> &Forwarded)
      : LoadAndStorePromoter(Accesses, Updater), Forwarded(Forwarded) {}

  void replaceLoadWithValue(LoadInst *Load, Value *V) const override {
    Forwarded[Load] = V;
  }
  bool shouldDelete(Instruction *) const override { return false; }

private:
  DenseMap<Value *, Value *> &Forwarded;
};
} // namespace

void PrintfStringFinder::forwardStores(AllocaInst *Variable) {
  if (!SeenVariables.insert(Variable).second ||
      !Variable->getAllocatedType()->isPointerTy() ||
      !isAllocaPromotable(Variable))
    return;
  SmallVector<Instruction *> Accesses;
  for (User *U : Variable->users())
    if (isa<LoadInst, StoreInst>(U))
      Accesses.push_back(cast<Instruction>(U));
  SSAUpdater Updater;
  StoreForwarder(Accesses, Updater, Forwarded).run(Accesses);
}

namespace {
/// An object, plus an offset, plus any multiple of a stride.
struct Place {
  Value *Object;
  int64_t Offset = 0, Stride = 0;

  Place(Value *Ptr, const DataLayout &DL);
};
} // namespace

Place::Place(Value *Ptr, const DataLayout &DL)
    : Object(Ptr->stripPointerCasts()) {
  // Unreachable code can have a cycle of these.
  for (unsigned Depth = 0; Depth != 16 && isa<GEPOperator>(Object); ++Depth) {
    auto *GEP = cast<GEPOperator>(Object);
    unsigned Bits = DL.getIndexTypeSizeInBits(GEP->getType());
    SmallMapVector<Value *, APInt, 4> Scales;
    APInt Constant(Bits, 0);
    if (!GEP->collectOffset(DL, Bits, Scales, Constant))
      return;
    Offset += Constant.sextOrTrunc(32).getSExtValue();
    for (const APInt &Scale : make_second_range(Scales))
      Stride = std::gcd(Stride, Scale.sextOrTrunc(32).getSExtValue());
    Object = GEP->getPointerOperand()->stripPointerCasts();
  }
}

/// Returns the offsets of \p P if it is in a constant, and they are few.
static SmallVector<int64_t> getOffsetsInConstant(const Place &P,
                                                 const DataLayout &DL) {
  auto *GV = dyn_cast<GlobalVariable>(P.Object);
  if (!GV || !GV->isConstant() || !GV->hasDefinitiveInitializer())
    return {};
  if (!P.Stride)
    return {P.Offset};
  int64_t Size = DL.getTypeAllocSize(GV->getValueType());
  SmallVector<int64_t> Offsets;
  if (Size / P.Stride < MaxValues)
    for (int64_t At = mod(P.Offset, P.Stride); At < Size; At += P.Stride)
      Offsets.push_back(At);
  return Offsets;
}

/// Adds what \p Load can give if it reads a constant at \p P.
static bool readConstant(LoadInst *Load, const Place &P,
                         SmallVectorImpl<Value *> &Pointers) {
  const DataLayout &DL = Load->getDataLayout();
  SmallVector<int64_t> Offsets = getOffsetsInConstant(P, DL);
  for (int64_t Offset : Offsets) {
    Pointers.push_back(ConstantFoldLoadFromConst(
        cast<GlobalVariable>(P.Object)->getInitializer(), Load->getType(),
        APInt(64, Offset), DL));
    if (!Pointers.back())
      return false;
  }
  return !Offsets.empty();
}

/// Adds what \p Load can give of that which \p Write leaves in the same local.
/// Fails if that may be anything but a whole pointer that is known.
static bool readWrite(LoadInst *Load, Instruction *Write,
                      SmallVectorImpl<Value *> &Pointers) {
  const DataLayout &DL = Load->getDataLayout();
  auto *Store = dyn_cast<StoreInst>(Write);
  auto *Intrinsic = dyn_cast<MemIntrinsic>(Write);
  Place From(Load->getPointerOperand(), DL);
  Place To(Store ? Store->getPointerOperand() : Intrinsic->getDest(), DL);
  LocationSize Extent = (Store ? MemoryLocation::get(Store)
                               : MemoryLocation::getForDest(Intrinsic))
                            .Size;
  if (To.Object != From.Object || !Extent.isPrecise() || Extent.isScalable())
    return false;

  // Take each place at which the load can start within or just before the
  // write.
  int64_t Written = Extent.getValue().getFixedValue();
  int64_t Read = DL.getTypeStoreSize(Load->getType());
  int64_t Stride = std::gcd(From.Stride, To.Stride);
  int64_t At = From.Offset - To.Offset;
  if (Stride)
    At = mod(At + Read - 1, Stride) - (Read - 1);
  for (; -Read < At && At < Written; At += Stride ? Stride : Written + Read) {
    if (At < 0 || At + Read > Written || Pointers.size() > MaxValues)
      return false;
    if (auto *Copy = dyn_cast<MemTransferInst>(Write)) {
      Place Source(Copy->getSource(), DL);
      Source.Offset += At;
      if (!readConstant(Load, Source, Pointers))
        return false;
      continue;
    }
    Value *V =
        Store ? Store->getValueOperand() : cast<MemSetInst>(Write)->getValue();
    if (auto *C = dyn_cast<Constant>(V))
      V = Store
              ? ConstantFoldLoadFromConst(C, Load->getType(), APInt(64, At), DL)
              : ConstantFoldLoadFromUniformValue(C, Load->getType(), DL);
    if (!V || V->getType() != Load->getType())
      return false;
    Pointers.push_back(V);
  }
  return true;
}

/// Returns all that writes to \p Local, or nothing if that is not known.
static SmallVector<Instruction *, 0> findWrites(AllocaInst *Local) {
  SmallVector<Instruction *, 0> Writes;
  SmallVector<Value *> Addresses = {Local};
  while (!Addresses.empty()) {
    for (Use &U : Addresses.pop_back_val()->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst>(I))
        Addresses.push_back(I);
      else if (isa<StoreInst>(I) ? U.getOperandNo() == 1
                                 : isa<MemIntrinsic>(I) && !U.getOperandNo())
        Writes.push_back(I);
      else if (!isa<LoadInst, MemTransferInst, LifetimeIntrinsic>(I))
        return {};
    }
  }
  if (Writes.size() > MaxValues)
    return {};
  return Writes;
}

PrintfStringFinder::Values PrintfStringFinder::getLoaded(LoadInst *Load) {
  if (auto *Variable = dyn_cast<AllocaInst>(Load->getPointerOperand()))
    forwardStores(Variable);
  if (Value *Stored = Forwarded.lookup(Load))
    return {Stored};

  Place From(Load->getPointerOperand(), DL);
  Values Pointers;
  auto *Local = dyn_cast<AllocaInst>(From.Object);
  if (!Local)
    return readConstant(Load, From, Pointers) ? Pointers : Values();
  auto [It, IsNew] = Writes.try_emplace(Local);
  if (IsNew)
    It->second = findWrites(Local);
  for (Instruction *Write : It->second)
    if (!readWrite(Load, Write, Pointers))
      return {};
  return Pointers;
}

PrintfStringFinder::Values PrintfStringFinder::getSources(Value *V) {
  if (auto *Select = dyn_cast<SelectInst>(V))
    return {Select->getTrueValue(), Select->getFalseValue()};
  if (auto *Phi = dyn_cast<PHINode>(V))
    return Values(Phi->incoming_values());
  if (auto *Freeze = dyn_cast<FreezeInst>(V))
    return {Freeze->getOperand(0)};
  if (auto *Load = dyn_cast<LoadInst>(V))
    return getLoaded(Load);

  Values Sources;
  if (isa<GetElementPtrInst>(V)) {
    // A row of an array of arrays.
    Place P(V, DL);
    Type *Int8Ty = Type::getInt8Ty(V->getContext());
    for (int64_t Offset : getOffsetsInConstant(P, DL))
      Sources.push_back(ConstantExpr::getGetElementPtr(
          Int8Ty, cast<Constant>(P.Object),
          ConstantInt::getSigned(DL.getIndexType(P.Object->getType()),
                                 Offset)));
  } else if (auto *Call = dyn_cast<CallBase>(V)) {
    Function *Callee = Call->getCalledFunction();
    if (Callee && Callee->hasExactDefinition())
      for (BasicBlock &BB : *Callee)
        if (auto *Return = dyn_cast<ReturnInst>(BB.getTerminator()))
          Sources.push_back(Return->getReturnValue());
  } else if (auto *Param = dyn_cast<Argument>(V)) {
    Function *F = Param->getParent();
    if (!F->hasLocalLinkage() || Param->hasPassPointeeByValueCopyAttr() ||
        F->hasNUsesOrMore(MaxValues) ||
        F->hasAddressTaken(nullptr, false, /*IgnoreAssumeLikeCalls=*/false))
      return {};
    if (F->use_empty())
      return {PoisonValue::get(V->getType())};
    for (User *Call : F->users())
      Sources.push_back(cast<CallBase>(Call)->getArgOperand(Param->getArgNo()));
  }
  return Sources;
}

PointerChoices PrintfStringFinder::find(Value *Ptr) {
  if (auto *C = dyn_cast<Constant>(Ptr))
    return {C};

  // Each is a value and the offset that is added to it on the way to Ptr.
  SmallSetVector<std::pair<Value *, int32_t>, 8> Reached;
  SmallSetVector<Constant *, 4> Choices;
  Reached.insert({Ptr, 0});
  for (unsigned I = 0; I != Reached.size(); ++I) {
    auto [V, Added] = Reached[I];
    APInt Offset(DL.getIndexTypeSizeInBits(V->getType()), Added,
                 /*isSigned=*/true);
    V = V->stripAndAccumulateConstantOffsets(DL, Offset,
                                             /*AllowNonInbounds=*/true);
    if (Reached.size() > MaxValues || !Offset.isSignedIntN(32))
      return {};
    if (isa<UndefValue>(V))
      continue;
    if (auto *C = dyn_cast<Constant>(V)) {
      LLVMContext &Ctx = C->getContext();
      Choices.insert(ConstantExpr::getGetElementPtr(
          Type::getInt8Ty(Ctx), C, ConstantInt::get(Ctx, Offset)));
      continue;
    }
    Values Sources = getSources(V);
    if (Sources.empty())
      return {};
    for (Value *Source : Sources)
      Reached.insert({Source, Offset.getSExtValue()});
  }
  if (Choices.empty())
    return {PoisonValue::get(Ptr->getType())};
  return PointerChoices(Choices.getArrayRef());
}
