//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each function's data record holds its address. In position-independent code
/// the loader has to write that, and so copies every page of the records in
/// every run: two thirds of the start-up time of a large program.
///
/// The distance from the record to the function needs no loader. It is stored
/// instead, with its top bit flipped to tell it from the addresses in other
/// objects. A runtime that knows of this makes addresses of them only when it
/// writes the records. For any other, a constructor does so.
///
//===----------------------------------------------------------------------===//

#include "InstrProfAddresses.h"
#include "InstrProfLateLowering.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/ProfileData/InstrProfUpdateMode.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

/// Every field before this one takes 64 bits.
static constexpr unsigned FieldFunctionPointer =
    offsetof(RawInstrProf::ProfileData<uint64_t>, FunctionPointer) /
    sizeof(uint64_t);
static constexpr uint64_t TopBit = uint64_t(1) << 63;
static constexpr uint64_t MaxDistance = uint64_t(1) << 47;

static Constant *getSectionBound(Module &M, const Twine &Name) {
  auto *GV = cast<GlobalVariable>(
      M.getOrInsertGlobal(Name.str(), Type::getInt8Ty(M.getContext())));
  GV->setLinkage(GlobalValue::ExternalWeakLinkage);
  GV->setVisibility(GlobalValue::HiddenVisibility);
  return GV;
}

static void emitResolver(Function &F, IRBuilder<> &B, StructType *RecordTy,
                         StringRef Section) {
  Module &M = *F.getParent();
  BasicBlock *Entry = B.GetInsertBlock();
  auto NewBlock = [&] { return BasicBlock::Create(M.getContext(), "", &F); };
  BasicBlock *Header = NewBlock(), *Body = NewBlock(), *Exit = NewBlock();
  B.CreateBr(Header);

  B.SetInsertPoint(Header);
  PHINode *Record = B.CreatePHI(B.getPtrTy(), 2);
  Record->addIncoming(getSectionBound(M, "__start_" + Section), Entry);
  B.CreateCondBr(
      B.CreateICmpULT(Record, getSectionBound(M, "__stop_" + Section)), Body,
      Exit);

  B.SetInsertPoint(Body);
  Value *Field = B.CreateStructGEP(RecordTy, Record, FieldFunctionPointer);
  Value *Distance = B.CreateXor(B.CreateLoad(B.getInt64Ty(), Field), TopBit);
  Value *IsDistance =
      B.CreateICmpULT(B.CreateAdd(Distance, B.getInt64(MaxDistance)),
                      B.getInt64(2 * MaxDistance));
  Value *Next = B.CreateConstGEP1_32(RecordTy, Record, 1);
  Record->addIncoming(Next, Body);
  Instruction *Latch = B.CreateBr(Header);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(IsDistance, Latch, false));
  B.CreateStore(B.CreatePtrAdd(Record, Distance), Field);

  B.SetInsertPoint(Exit);
  B.CreateRetVoid();
}

static void addResolver(Module &M, StructType *RecordTy, StringRef Section) {
  auto *Ty = FunctionType::get(Type::getVoidTy(M.getContext()), false);
  Function *Resolver = instrprof::getOrCreateHelper(
      M, "__llvm_profile_resolve_addresses", Ty,
      GlobalValue::LinkOnceODRLinkage, [&](Function &F, IRBuilder<> &B) {
        emitResolver(F, B, RecordTy, Section);
      });
  Function *Ctor = instrprof::getOrCreateHelper(
      M, "__llvm_profile_resolve_at_start", Ty, GlobalValue::LinkOnceODRLinkage,
      [&](Function &, IRBuilder<> &B) {
        GlobalVariable *OnDemand = instrprof::getOrCreateVariable(
            M, "__llvm_profile_resolves_on_demand", B.getInt8Ty());
        Value *IsDue = B.CreateIsNull(B.CreateLoad(B.getInt8Ty(), OnDemand));
        B.SetInsertPoint(
            SplitBlockAndInsertIfThen(IsDue, B.CreateRetVoid(), false));
        // After LTO, each object may have this constructor.
        B.CreateStore(B.getInt8(1), OnDemand);
        B.CreateCall(Resolver);
      });
  appendToGlobalCtors(M, Ctor, /*Priority=*/0, Ctor);
}

/// Returns true if the linker knows the distance to \p V.
static bool isInThisImage(const Value *V) {
  const auto *GV = dyn_cast<GlobalValue>(V);
  return GV && isa_and_nonnull<Function>(GV->getAliaseeObject()) &&
         !GV->isDeclarationForLinker() &&
         (GV->hasLocalLinkage() || GV->hasHiddenVisibility());
}

bool llvm::makeInstrProfAddressesRelative(Module &M) {
  if (getInstrProfUpdateMode(M) == InstrProfUpdateMode::None ||
      M.getDataLayout().getPointerSizeInBits() != 64 ||
      M.getPICLevel() == PICLevel::NotPIC)
    return false;
  std::string Section = getInstrProfSectionName(IPSK_data, Triple::ELF);
  Type *Int64Ty = Type::getInt64Ty(M.getContext());
  StructType *RecordTy = nullptr;
  for (GlobalVariable &GV : M.globals()) {
    if (GV.isDeclarationForLinker() || GV.getSection() != Section)
      continue;
    auto *Record = dyn_cast<ConstantStruct>(GV.getInitializer());
    if (!Record || !isInThisImage(Record->getOperand(FieldFunctionPointer)))
      continue;
    SmallVector<Constant *> Fields;
    for (const Use &Field : Record->operands())
      Fields.push_back(cast<Constant>(Field));
    Constant *&Address = Fields[FieldFunctionPointer];
    Constant *Distance =
        ConstantExpr::getSub(ConstantExpr::getPtrToInt(Address, Int64Ty),
                             ConstantExpr::getPtrToInt(&GV, Int64Ty));
    Address = ConstantExpr::getIntToPtr(
        ConstantExpr::getAdd(Distance, ConstantInt::get(Int64Ty, TopBit)),
        Address->getType());
    RecordTy = Record->getType();
    GV.setInitializer(ConstantStruct::get(RecordTy, Fields));
  }
  if (!RecordTy)
    return false;
  addResolver(M, RecordTy, Section);
  return true;
}
