//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPUPrintfTable.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Transforms/Utils/AMDGPUPrintfRecord.h"

using namespace llvm;
using namespace llvm::AMDGPU;

static constexpr StringLiteral IdsName = "amdgpu.printf.ids";

/// Splits an entry into its id and the rest. The id is zero for HIP's entries,
/// which have no use for one, and for what is not an entry.
static std::pair<uint32_t, StringRef> splitEntry(const Metadata *Entry) {
  const auto *Node = dyn_cast_or_null<MDNode>(Entry);
  if (!Node || !Node->getNumOperands())
    return {};
  const auto *String = dyn_cast_or_null<MDString>(Node->getOperand(0));
  if (!String)
    return {};
  auto [Digits, Format] = String->getString().split(':');
  uint32_t Id;
  return {Digits.getAsInteger(10, Id) ? 0 : Id, Format};
}

PrintfTable::PrintfTable(Module &M) : M(M) {
  NamedMDNode *Formats = M.getNamedMetadata(PrintfFormatsName);
  if (!Formats)
    return;
  SmallVector<MDNode *> Original(Formats->operands());
  SmallVector<MDNode *> Ties;
  NamedMDNode *Ids = M.getNamedMetadata(IdsName);
  if (Ids)
    append_range(Ties, Ids->operands());

  DenseSet<const Metadata *> IsTied;
  for (MDNode *Tie : Ties)
    for (const MDOperand &Entry : Tie->operands())
      if (splitEntry(Entry).first)
        IsTied.insert(Entry);

  // The ids of the other entries are somewhere in the code, and so are fixed.
  Formats->clearOperands();
  for (MDNode *Entry : SetVector<MDNode *>(from_range, Original)) {
    if (IsTied.contains(Entry))
      continue;
    Formats->addOperand(Entry);
    uint32_t Id = splitEntry(Entry).first;
    if (!Id)
      continue;
    ++NextId;
    if (!TakenIds.insert(Id).second)
      M.getContext().diagnose(DiagnosticInfoGeneric(
          M.getName() + ": two printf formats have the id " + Twine(Id) +
              "; recompile the modules that were linked into this one",
          DS_Warning));
  }

  auto Move = [&](const Metadata *Entry) {
    auto [Id, Format] = splitEntry(Entry);
    return intern(Format, Id);
  };
  for (MDNode *Entry : Original)
    if (IsTied.contains(Entry))
      Move(Entry);
  Repaired = !equal(Formats->operands(), Original);

  for (auto [I, Tie] : enumerate(Ties)) {
    SmallVector<Metadata *> Operands(Tie->operands());
    for (Metadata *&Entry : Operands)
      if (IsTied.contains(Entry))
        Entry = Move(Entry);
    if (equal(Operands, Tie->operands()))
      continue;
    Repaired = true;
    Ids->setOperand(I, MDNode::get(M.getContext(), Operands));
    // The array is gone if its calls were dead.
    if (auto *Array = mdconst::dyn_extract_or_null<GlobalVariable>(Operands[0]))
      Array->replaceInitializer(
          getInitializer(ArrayRef(Operands).drop_front()));
  }
}

MDNode *PrintfTable::intern(StringRef Format, uint32_t PreferredId) {
  MDNode *&Entry = Movable[Format];
  if (Entry)
    return Entry;
  uint32_t Id = PreferredId;
  while (!Id || !TakenIds.insert(Id).second)
    Id = NextId++;
  LLVMContext &Ctx = M.getContext();
  Entry =
      MDNode::get(Ctx, MDString::get(Ctx, (Twine(Id) + ":" + Format).str()));
  M.getOrInsertNamedMetadata(PrintfFormatsName)->addOperand(Entry);
  return Entry;
}

Constant *PrintfTable::getInitializer(ArrayRef<Metadata *> Entries) const {
  SmallVector<uint32_t> Ids;
  for (const Metadata *Entry : Entries)
    Ids.push_back(splitEntry(Entry).first);
  return ConstantDataArray::get(M.getContext(), Ids);
}

GlobalVariable *PrintfTable::getIds(ArrayRef<std::string> Formats) {
  SmallVector<Metadata *> Entries;
  for (StringRef Format : Formats)
    Entries.push_back(intern(Format));
  GlobalVariable *&Array = Arrays[MDNode::get(M.getContext(), Entries)];
  if (Array)
    return Array;

  // Sanitizers leave a variable with this prefix as it is.
  Constant *Ids = getInitializer(Entries);
  Array = new GlobalVariable(
      M, Ids->getType(), /*isConstant=*/true, GlobalValue::PrivateLinkage, Ids,
      "__llvm_printf_ids", /*InsertBefore=*/nullptr,
      GlobalValue::NotThreadLocal, AMDGPUAS::CONSTANT_ADDRESS,
      /*isExternallyInitialized=*/true);
  Array->setAlignment(Align(4));
  Entries.insert(Entries.begin(), ConstantAsMetadata::get(Array));
  M.getOrInsertNamedMetadata(IdsName)->addOperand(
      MDNode::get(M.getContext(), Entries));
  return Array;
}
