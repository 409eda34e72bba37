//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Utils/AMDGPUPrintfRecord.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace llvm::AMDGPU;

/// Records are packed, so no field is aligned to more than the header.
static constexpr Align RecordAlign = Align::Constant<4>();
/// Padding is cheaper as a loop than as constants beyond this width.
static constexpr int64_t MaxConstantWidth = 128;

size_t AMDGPU::getPrintfMetadataPrefixSize(StringRef Text) {
  const UTF8 *Ptr = Text.bytes_begin(), *End = Text.bytes_end();
  for (; Ptr != End && isLegalUTF8Sequence(Ptr, End);
       Ptr += getNumBytesForUTF8(*Ptr)) {
    StringRef Rest = Text.drop_front(Ptr - Text.bytes_begin());
    if (Rest.consume_front("\\") &&
        (Rest.take_front().find_first_of("abfnrv") == 0 ||
         Rest.starts_with("72")))
      break;
  }
  return Ptr - Text.bytes_begin();
}

FunctionCallee AMDGPU::getPrintfAllocator(Module &M) {
  LLVMContext &Ctx = M.getContext();
  return M.getOrInsertFunction(
      "__printf_alloc",
      AttributeList::get(Ctx, AttributeList::FunctionIndex,
                         Attribute::NoUnwind),
      PointerType::get(Ctx, AMDGPUAS::GLOBAL_ADDRESS), Type::getInt32Ty(Ctx));
}

PrintfField PrintfField::value(Value *Data) {
  PrintfField Field;
  Field.Data = Data;
  return Field;
}

PrintfField PrintfField::text(StringRef Text) {
  PrintfField Field;
  Field.Text = Text.str();
  return Field;
}

static std::optional<int64_t> getConstant(Value *V, int64_t Default) {
  if (!V)
    return Default;
  if (auto *C = dyn_cast<ConstantInt>(V))
    return C->getSExtValue();
  return std::nullopt;
}

PrintfField PrintfField::string(Value *String, Value *Precision, Value *Width) {
  PrintfField Field;
  Field.String = String;
  Field.Precision = Precision;
  Field.Width = Width;

  std::optional<int64_t> Limit = getConstant(Precision, -1);
  std::optional<int64_t> PadTo = getConstant(Width, 0);
  StringRef Known;
  if (!Limit || !PadTo || std::abs(*PadTo) > MaxConstantWidth ||
      !getConstantStringInfo(String, Known))
    return Field;
  // A negative limit becomes one that is too large to matter.
  Known = Known.take_front(*Limit);
  size_t PaddedLength = std::max<size_t>(std::abs(*PadTo), Known.size());
  size_t End = std::min<size_t>(PaddedLength, *Limit);
  Field.Text.emplace(PaddedLength, ' ')
      .replace(*PadTo < 0 ? 0 : End - Known.size(), Known.size(), Known);
  return Field;
}

SmallVector<Value *> PrintfField::getTextSlots(IRBuilderBase &B,
                                               unsigned SlotSize) const {
  SmallVector<Value *> Slots;
  for (size_t At = 0; At <= Text->size(); At += SlotSize) {
    uint64_t Bits = 0;
    for (unsigned char C : reverse(StringRef(*Text).substr(At, SlotSize)))
      Bits = Bits << 8 | C;
    Slots.push_back(B.getIntN(SlotSize * 8, Bits));
  }
  return Slots;
}

// The device library does not provide strlen.
Value *AMDGPU::emitPrintfStringSize(IRBuilderBase &B, Value *String,
                                    Value *Limit) {
  BasicBlock *Entry = B.GetInsertBlock();
  auto NewBlock = [&](const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, Entry->getParent());
  };
  BasicBlock *While = NewBlock("strlen.while");
  BasicBlock *Read = Limit ? NewBlock("strlen.read") : While;
  BasicBlock *Done = NewBlock("strlen.while.done");
  BasicBlock *Join = NewBlock("strlen.join");

  // Zero is a valid address where pointers have 32 bits, as on the stack.
  bool MayBeNull =
      Entry->getDataLayout().getPointerTypeSizeInBits(String->getType()) > 32;
  B.CreateCondBr(MayBeNull ? B.CreateIsNull(String) : B.getFalse(), Join,
                 While);

  B.SetInsertPoint(While);
  PHINode *Ptr = B.CreatePHI(String->getType(), 2);
  if (Limit) {
    PHINode *Left = B.CreatePHI(Limit->getType(), 2);
    Left->addIncoming(Limit, Entry);
    Left->addIncoming(B.CreateSub(Left, B.getInt64(1)), Read);
    B.CreateCondBr(B.CreateIsNull(Left), Done, Read);
    B.SetInsertPoint(Read);
  }
  Ptr->addIncoming(String, Entry);
  Ptr->addIncoming(B.CreatePtrAdd(Ptr, B.getInt64(1)), Read);
  B.CreateCondBr(B.CreateIsNull(B.CreateLoad(B.getInt8Ty(), Ptr)), Done, While);

  B.SetInsertPoint(Done);
  Value *Begin = B.CreatePtrToInt(String, B.getInt64Ty());
  Value *End = B.CreatePtrToInt(Ptr, B.getInt64Ty());
  Value *Size = B.CreateAdd(B.CreateSub(End, Begin), B.getInt64(1));
  B.CreateBr(Join);

  B.SetInsertPoint(Join);
  PHINode *Result = B.CreatePHI(B.getInt64Ty(), 2);
  Result->addIncoming(Size, Done);
  Result->addIncoming(B.getInt64(0), Entry);
  return Result;
}

PrintfExtent AMDGPU::measurePrintfField(IRBuilderBase &B,
                                        const PrintfField &Field,
                                        unsigned SlotSize) {
  PrintfExtent E;
  if (Field.Data || Field.Text) {
    const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
    uint64_t Bytes = Field.Data ? DL.getTypeAllocSize(Field.Data->getType())
                                : Field.Text->size() + 1;
    E.Size = B.getInt64(alignTo(Bytes, SlotSize));
    return E;
  }

  // An address is laid out as an empty string, with the address in its slot.
  Value *Zero = B.getInt64(0);
  auto Amount = [&](Value *V) {
    V = B.CreateSExt(V, B.getInt64Ty());
    return Field.IsString ? B.CreateSelect(Field.IsString, V, Zero) : V;
  };
  E.LastSlot = B.getIntN(SlotSize * 8, 0);
  if (Field.IsString)
    E.LastSlot =
        B.CreateSelect(Field.IsString, E.LastSlot,
                       B.CreatePtrToInt(Field.String, E.LastSlot->getType()));

  Value *Limit = Field.Precision ? Amount(Field.Precision) : nullptr;
  E.Length = B.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, emitPrintfStringSize(B, Field.String, Limit),
      B.getInt64(1));
  E.PaddedLength = E.Length;
  E.Indent = Zero;
  if (Field.Width) {
    Value *Width = Amount(Field.Width);
    E.PaddedLength = B.CreateBinaryIntrinsic(
        Intrinsic::umax, E.Length,
        B.CreateBinaryIntrinsic(Intrinsic::abs, Width, B.getFalse()));
    Value *End = E.PaddedLength;
    if (Limit)
      End = B.CreateBinaryIntrinsic(Intrinsic::umin, End, Limit);
    Value *IsLeft = B.CreateIsNeg(Width);
    E.Indent = B.CreateSelect(IsLeft, Zero, B.CreateSub(End, E.Length));
  }
  E.Size = B.CreateAnd(B.CreateAdd(E.PaddedLength, B.getInt64(SlotSize)),
                       -uint64_t(SlotSize));
  return E;
}

PrintfExtent PrintfRecord::add(const PrintfField &Field) {
  Fields.emplace_back(Field, measurePrintfField(B, Field, SlotSize));
  return Fields.back().second;
}

static Value *advance(IRBuilderBase &B, Value *Ptr, Value *Bytes) {
  if (auto *C = dyn_cast<Constant>(Bytes); C && C->isNullValue())
    return Ptr;
  return B.CreateInBoundsPtrAdd(Ptr, Bytes);
}

void PrintfRecord::store(const PrintfField &Field, const PrintfExtent &E,
                         Value *Ptr) {
  if (Field.Data) {
    B.CreateAlignedStore(Field.Data, Ptr, RecordAlign);
    return;
  }
  if (Field.Text) {
    for (auto [I, Slot] : enumerate(Field.getTextSlots(B, SlotSize)))
      B.CreateAlignedStore(Slot, advance(B, Ptr, B.getInt64(I * SlotSize)),
                           RecordAlign);
    return;
  }
  B.CreateAlignedStore(
      E.LastSlot, advance(B, Ptr, B.CreateSub(E.Size, B.getInt64(SlotSize))),
      RecordAlign);
  if (Field.Width)
    B.CreateMemSet(Ptr, B.getInt8(' '), E.PaddedLength, RecordAlign);
  B.CreateMemCpy(advance(B, Ptr, E.Indent), Align(1), Field.String, Align(1),
                 E.Length);
}

Value *PrintfRecord::emit(Value *Header, Value *Size) {
  Function *F = B.GetInsertBlock()->getParent();
  Value *Ptr = B.CreateCall(getPrintfAllocator(*F->getParent()), Size,
                            "printf_alloc_fn");
  Value *HasRoom = B.CreateIsNotNull(Ptr);
  auto *Store = BasicBlock::Create(B.getContext(), "argpush.block", F);
  auto *End = BasicBlock::Create(B.getContext(), "end.block", F);
  B.CreateCondBr(HasRoom, Store, End);

  B.SetInsertPoint(Store);
  B.CreateAlignedStore(Header, Ptr, RecordAlign);
  Value *Previous = B.getInt64(HeaderSize);
  for (const auto &[Field, Extent] : Fields) {
    Ptr = advance(B, Ptr, Previous);
    store(Field, Extent, Ptr);
    Previous = Extent.Size;
  }
  B.CreateBr(End);

  B.SetInsertPoint(End);
  return B.CreateSExt(B.CreateNot(HasRoom), B.getInt32Ty(), "printf_result");
}
