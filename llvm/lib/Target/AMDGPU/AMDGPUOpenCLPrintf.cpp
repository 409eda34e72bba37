//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A record holds an id and the arguments. The id's entry in the metadata is
/// `id:N:size1:...:sizeN:format`. The ROCm runtime reads only a part of the
/// format language properly, so the entry's format is the call's, rewritten:
///
///   printf("%v2hhd%% of %s\n", (char2)(-1, 2), "")
///   1:3:8:4:4:%v2d%c of %.0s\n       <i32 -1, i32 2>, i32 '%', " "
///
/// - Integers have 32 or 64 bits and floats are not halves, so `l` is the only
///   length modifier. The runtime takes `hh` as unsigned, misses `v16hl`, and
///   removes `hl` and `hh` from the wrong place.
/// - A character that it would misread is an argument for a `%c`.
/// - An empty string, which it would print as "(null)", is a space under a
///   precision of zero.
///
/// The size of a string that is chosen at run time is not one number, so such
/// a call has several entries, and picks the one that fits. The runtime steps
/// over a string by its length and over a record by its entry's sizes, so an
/// entry fits if the sum of its sizes is large enough.
///
//===----------------------------------------------------------------------===//

#include "AMDGPUOpenCLPrintf.h"
#include "AMDGPUPrintfTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/AMDGPUPrintfFormat.h"
#include "llvm/Transforms/Utils/AMDGPUPrintfRecord.h"

using namespace llvm;
using namespace llvm::AMDGPU;

static constexpr unsigned SlotSize = 4;
/// What is printed for an argument that cannot be converted as asked.
static constexpr StringLiteral Placeholder = "???";
/// Where a string is cut if neither its size nor a precision is known: the
/// least that C lets a conversion be limited to.
static constexpr uint64_t MaxUnknownLength = 4095;
/// Where any string that is read at run time is cut.
static constexpr uint64_t MaxLength = (1 << 20) - 1;
/// Such a string has an entry for each size up to this one, and then for each
/// power of two.
static constexpr uint64_t MaxExactSize = 64;
/// A call with more entries than this has its strings share one size.
static constexpr uint64_t MaxEntries = 128;
/// Each string that may be empty doubles the entries all the same.
static constexpr unsigned MaxEmptyStrings = 8;

namespace {
struct Slot {
  /// The escaped text between the previous conversion and this one.
  std::string Before;
  std::string Conversion;
  PrintfField Field;
  /// The sizes that entries give the field, in increasing order. Until the
  /// record is laid out, only a string that is read at run time has any.
  SmallVector<uint64_t, 1> Sizes;
  /// For a string that may be empty at run time, the conversion to use then.
  std::string IfEmpty;

  unsigned getNumForms() const {
    return std::max<unsigned>(Sizes.size(), 1) + !IfEmpty.empty();
  }
};

class CallLayout {
public:
  CallLayout(IRBuilderBase &B, const CallInst &Call, StringRef Format,
             ArrayRef<PointerChoices> Choices);
  Value *emit(PrintfTable &Table);

private:
  void addText(StringRef Text);
  void addSlot(const PrintfPiece &P, PrintfField Field, unsigned Lanes = 1);
  void readAmounts(PrintfPiece &P, unsigned ArgNo);
  void addKnownString(PrintfPiece P, StringRef Text);
  void addString(PrintfPiece P, unsigned ArgNo);
  void addNumber(PrintfPiece P, Value *Arg);
  uint64_t getNumEntries() const;
  void poolSizes();
  std::string getEntry(uint64_t Index) const;
  void warn(const Twine &Message) const;

  IRBuilderBase &B;
  const CallInst &Call;
  ArrayRef<PointerChoices> Choices;
  SmallVector<Slot, 0> Slots;
  /// The escaped text after the last slot.
  std::string Tail;
};
} // namespace

static std::string spell(const PrintfPiece &P, unsigned Lanes = 1) {
  std::string Spelling = "%";
  for (char Flag : StringRef("-+#0'"))
    if (P.Flags.contains(Flag))
      Spelling += Flag;
  if (P.Flags.contains(' ')) {
    // The runtime drops a space that follows the percent sign, so put a flag
    // between them that has no effect, if there is one.
    if (Spelling == "%" && !P.Width)
      Spelling += '-';
    else if (Spelling == "%" &&
             (P.isSigned() ||
              (StringRef("eEf").contains(P.Specifier) && P.Precision != 0)))
      Spelling += '#';
    Spelling += ' ';
  }
  if (P.Width)
    Spelling += itostr(*P.Width);
  if (P.Precision)
    Spelling += "." + itostr(*P.Precision);
  if (Lanes > 1)
    Spelling += "v" + utostr(Lanes);
  return Spelling + P.Length.str() + P.Specifier;
}

void CallLayout::warn(const Twine &Message) const {
  // Some of several formats may never meet these arguments.
  if (Choices.front().size() == 1)
    Call.getContext().diagnose(DiagnosticInfoUnsupported(
        *Call.getFunction(), Message, Call.getDebugLoc(), DS_Warning));
}

void CallLayout::addSlot(const PrintfPiece &P, PrintfField Field,
                         unsigned Lanes) {
  Slots.push_back(
      {std::exchange(Tail, {}), spell(P, Lanes), std::move(Field), {}, {}});
}

void CallLayout::addText(StringRef Text) {
  constexpr StringLiteral Controls = "\a\b\f\n\r\v", Escapes = "abfnrv";
  size_t SafeEnd = 0;
  for (auto [I, C] : enumerate(Text)) {
    if (I >= SafeEnd)
      SafeEnd = I + getPrintfMetadataPrefixSize(Text.drop_front(I));
    StringRef Pair = Text.substr(I, 2);
    if (I == SafeEnd || C == '%' || Pair == "hh" || Pair == "hl") {
      PrintfPiece Character;
      Character.Specifier = 'c';
      addSlot(Character, PrintfField::value(B.getInt32(uint8_t(C))));
    } else if (size_t Control = Controls.find(C); Control != StringRef::npos) {
      Tail += {'\\', Escapes[Control]};
    } else if (C == ':') {
      Tail += "\\72";
    } else {
      Tail += C;
    }
  }
}

/// Replaces each `*` of \p P, which OpenCL does not have, by its value.
void CallLayout::readAmounts(PrintfPiece &P, unsigned ArgNo) {
  auto Read = [&](int32_t Default) -> int32_t {
    if (auto *C = dyn_cast<ConstantInt>(Call.getArgOperand(ArgNo++)))
      return C->getValue().sextOrTrunc(32).getSExtValue();
    warn("printf ignores the '*' in '" + P.Text + "', as it is not a constant");
    return Default;
  };
  if (P.WidthIsArgument)
    P.Width = Read(0);
  if (P.PrecisionIsArgument)
    P.Precision = Read(-1);
  // A negative width reads as a flag and a width. Zero would read as a flag.
  if (P.Width == 0)
    P.Width.reset();
  if (P.Precision < 0)
    P.Precision.reset();
}

void CallLayout::addKnownString(PrintfPiece P, StringRef Text) {
  if (P.Precision)
    Text = Text.take_front(*P.Precision);
  if (Text.empty()) {
    Text = " ";
    P.Precision = 0;
  }
  addSlot(P, PrintfField::text(Text));
}

void CallLayout::addString(PrintfPiece P, unsigned ArgNo) {
  Value *Arg = Call.getArgOperand(ArgNo);
  SmallVector<StringRef, 2> Known;
  for (Constant *Choice : Choices[ArgNo])
    if (StringRef Text; getConstantStringInfo(Choice, Text))
      Known.push_back(Text.take_front(P.Precision.value_or(INT32_MAX)));
  bool AllKnown = !Known.empty() && Known.size() == Choices[ArgNo].size();
  if (AllKnown && all_equal(Known))
    return addKnownString(P, Known.front());

  const Value *Object = getUnderlyingObject(
      Choices[ArgNo].size() == 1 ? Choices[ArgNo].front() : Arg);
  if (!Arg->getType()->isPointerTy() ||
      (isa<Constant>(Object) && !isa<GlobalVariable>(Object)))
    return addKnownString(P, Placeholder);

  auto SizeOf = [](uint64_t Length) { return alignTo(Length + 1, SlotSize); };
  SmallVector<uint64_t, 1> Sizes;
  uint64_t Limit = 0;
  if (AllKnown) {
    for (StringRef Text : Known) {
      Limit = std::max<uint64_t>(Limit, Text.size());
      if (!Text.empty())
        Sizes.push_back(SizeOf(Text.size()));
    }
    sort(Sizes);
    Sizes.erase(unique(Sizes), Sizes.end());
  } else {
    if (!getObjectSize(Arg, Limit, Call.getDataLayout(), /*TLI=*/nullptr))
      Limit = P.Precision.value_or(MaxUnknownLength);
    Limit = std::min<uint64_t>(
        {Limit, uint64_t(P.Precision.value_or(INT32_MAX)), MaxLength});
    if (!Limit)
      return addKnownString(P, "");
    for (uint64_t Size = SlotSize; Size < SizeOf(Limit);
         Size += Size < MaxExactSize ? SlotSize : Size)
      Sizes.push_back(Size);
    Sizes.push_back(SizeOf(Limit));
  }

  bool MayBeEmpty = !AllKnown || is_contained(Known, "");
  addSlot(P, PrintfField::string(Arg, B.getInt32(Limit),
                                 MayBeEmpty ? B.getInt32(1) : nullptr));
  Slots.back().Sizes = std::move(Sizes);
  P.Precision = 0;
  if (MayBeEmpty)
    Slots.back().IfEmpty = spell(P);
}

/// Returns the float that the double \p V equals, or else \p V.
static Value *narrow(Value *V) {
  if (auto *Ext = dyn_cast<FPExtInst>(V); Ext && Ext->getSrcTy()->isFloatTy())
    return Ext->getOperand(0);
  if (auto *C = dyn_cast<ConstantFP>(V); C && C->getType()->isDoubleTy()) {
    APFloat Single = C->getValue();
    bool LosesInfo;
    Single.convert(APFloat::IEEEsingle(), APFloat::rmTowardZero, &LosesInfo);
    if (!LosesInfo)
      return ConstantFP::get(V->getContext(), Single);
  }
  return V;
}

void CallLayout::addNumber(PrintfPiece P, Value *Arg) {
  unsigned Lanes = 1;
  if (auto *VecTy = dyn_cast<FixedVectorType>(Arg->getType())) {
    Lanes = VecTy->getNumElements();
    if (Lanes == 1)
      Arg = B.CreateExtractElement(Arg, uint64_t(0));
  }
  Type *Ty = Arg->getType();
  unsigned AskedBits = StringSwitch<unsigned>(std::exchange(P.Length, ""))
                           .Case("hh", 8)
                           .Case("h", 16)
                           .Cases({"", "hl"}, 0)
                           .Default(64);
  if (!is_contained({1u, 2u, 3u, 4u, 8u, 16u}, Lanes) || Ty->isScalableTy() ||
      !(Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy() ||
        Ty->isPtrOrPtrVectorTy())) {
    warn("printf cannot print the argument for '" + P.Text + "'");
    PrintfPiece String;
    String.Specifier = 's';
    return addKnownString(String, Placeholder);
  }

  if (P.Specifier == 'A')
    warn("the ROCm runtime cannot print '%A'; use '%a'");
  if (P.Specifier == 'f')
    Arg = narrow(Arg);
  if (P.Specifier == 'F')
    P.Specifier = 'f';
  auto Integer = [&](unsigned Bits) {
    return Ty->getWithNewType(B.getIntNTy(Bits));
  };
  unsigned Bits =
      Call.getDataLayout().getTypeSizeInBits(Arg->getType()->getScalarType());

  if (P.isFloat() && Ty->isFPOrFPVectorTy()) {
    // The runtime prints an infinite float without its width and flags.
    bool IsSingle = Bits <= 32 && !P.Width && P.Flags.empty();
    Arg = B.CreateFPCast(
        Arg, Ty->getWithNewType(IsSingle ? B.getFloatTy() : B.getDoubleTy()));
    return addSlot(P, PrintfField::value(Arg), Lanes);
  }

  Arg = B.CreateBitOrPointerCast(Arg, Integer(Bits));
  if (P.Specifier == 'c')
    AskedBits = 8;
  else if (P.Specifier == 'p' || P.isFloat())
    AskedBits = 0;
  if (AskedBits && AskedBits < Bits)
    Arg = B.CreateTrunc(Arg, Integer(Bits = AskedBits));
  if (AskedBits == 64)
    P.Length = "l";
  Arg = B.CreateIntCast(Arg, Integer(Bits > 32 || AskedBits == 64 ? 64 : 32),
                        P.isSigned());
  addSlot(P, PrintfField::value(Arg), Lanes);
}

CallLayout::CallLayout(IRBuilderBase &B, const CallInst &Call, StringRef Format,
                       ArrayRef<PointerChoices> Choices)
    : B(B), Call(Call), Choices(Choices) {
  // Text is gathered up to the next slot, as what the runtime misreads can
  // span pieces.
  std::string Text;
  unsigned NextArg = 1;
  for (PrintfPiece P : parsePrintfFormat(Format)) {
    unsigned FirstArg = std::exchange(NextArg, NextArg + P.getNumArguments());
    if (P.isText() || NextArg > Call.arg_size()) {
      Text += P.Text;
      continue;
    }
    if (P.Specifier == 'n')
      continue;
    readAmounts(P, FirstArg);
    addText(std::exchange(Text, {}));
    if (P.Specifier == 's') {
      P.Length = "";
      addString(P, NextArg - 1);
    } else {
      addNumber(P, Call.getArgOperand(NextArg - 1));
    }
  }
  addText(Text);
}

uint64_t CallLayout::getNumEntries() const {
  uint64_t Entries = 1;
  for (const Slot &S : Slots)
    Entries = SaturatingMultiply<uint64_t>(Entries, S.getNumForms());
  return Entries;
}

/// Gives each string that is read at run time one slot in the entries, and the
/// rest of their size to a last string that is not printed.
void CallLayout::poolSizes() {
  uint64_t Largest = SlotSize;
  unsigned MayBeEmpty = 0;
  for (Slot &S : Slots) {
    if (S.Sizes.empty())
      continue;
    Largest += S.Sizes.back() - SlotSize;
    S.Sizes = {SlotSize};
    if (!S.IfEmpty.empty() && ++MayBeEmpty > MaxEmptyStrings)
      S.IfEmpty.clear();
  }
  if (MayBeEmpty > MaxEmptyStrings)
    warn("printf has more than " + Twine(MaxEmptyStrings) +
         " strings that may be empty; a later one prints as a space if it is");

  Slots.push_back({"", "%.0s", PrintfField::text(" "), {}, {}});
  for (uint64_t Size = MaxExactSize; Size < Largest; Size *= 4)
    Slots.back().Sizes.push_back(Size);
  Slots.back().Sizes.push_back(Largest);
}

/// \p Index has a digit for the form of each slot, the first slot's lowest. The
/// forms are the sizes, and then that of an empty string.
std::string CallLayout::getEntry(uint64_t Index) const {
  std::string Sizes = utostr(Slots.size()) + ":", Format;
  for (const Slot &S : Slots) {
    uint64_t Form = Index % S.getNumForms();
    Index /= S.getNumForms();
    bool IsEmpty = Form == S.Sizes.size();
    Sizes += utostr(IsEmpty ? SlotSize : S.Sizes[Form]) + ":";
    Format += S.Before + (IsEmpty ? S.IfEmpty : S.Conversion);
  }
  return Sizes + Format + Tail;
}

Value *CallLayout::emit(PrintfTable &Table) {
  bool IsPooled = getNumEntries() > MaxEntries;
  if (IsPooled)
    poolSizes();
  Value *Pooled = B.getInt64(0);

  PrintfRecord Record(B, SlotSize);
  Value *Size = B.getInt32(PrintfRecord::HeaderSize);
  Value *Index = B.getInt32(0);
  uint64_t NumEntries = 1;
  for (Slot &S : Slots) {
    PrintfExtent Extent = Record.add(S.Field);
    Value *Needed = Extent.Size;
    if (S.Sizes.empty())
      S.Sizes = {cast<ConstantInt>(Needed)->getZExtValue()};
    else if (IsPooled && &S == &Slots.back())
      Needed = B.CreateAdd(Pooled, Needed);
    else if (IsPooled)
      Pooled = B.CreateAdd(Pooled, B.CreateSub(Needed, B.getInt64(SlotSize)));

    Value *Form = B.getInt32(0), *Declared = B.getInt32(S.Sizes.front());
    auto UseIf = [&](Value *Condition, uint64_t NewForm, uint64_t NewSize) {
      Form = B.CreateSelect(Condition, B.getInt32(NewForm * NumEntries), Form);
      Declared = B.CreateSelect(Condition, B.getInt32(NewSize), Declared);
    };
    for (size_t I = 1; I != S.Sizes.size(); ++I)
      UseIf(B.CreateICmpUGT(Needed, B.getInt64(S.Sizes[I - 1])), I, S.Sizes[I]);
    if (!S.IfEmpty.empty())
      UseIf(B.CreateIsNull(Extent.Length), S.Sizes.size(), SlotSize);
    if (S.getNumForms() > 1)
      Index = NumEntries == 1 ? Form : B.CreateAdd(Index, Form);
    Size = B.CreateAdd(Size, Declared);
    NumEntries *= S.getNumForms();
  }

  SmallVector<std::string, 1> Entries;
  for (uint64_t I = 0; I != NumEntries; ++I)
    Entries.push_back(getEntry(I));
  Value *Id = B.CreateInBoundsGEP(B.getInt32Ty(), Table.getIds(Entries), Index);
  return Record.emit(B.CreateLoad(B.getInt32Ty(), Id, "printf_id"), Size);
}

Value *AMDGPU::emitOpenCLPrintf(IRBuilderBase &B, PrintfTable &Table,
                                const CallInst &Call, StringRef Format,
                                ArrayRef<PointerChoices> Choices) {
  return CallLayout(B, Call, Format, Choices).emit(Table);
}
