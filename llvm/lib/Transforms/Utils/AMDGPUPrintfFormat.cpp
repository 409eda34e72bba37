//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/Transforms/Utils/AMDGPUPrintfFormat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace llvm::AMDGPU;

static constexpr StringLiteral Specifiers = "diouxXfFeEgGaAcspn";

static StringRef consumeAnyOf(StringRef &S, StringRef Chars) {
  StringRef Run = S.take_front(S.find_first_not_of(Chars));
  S = S.drop_front(Run.size());
  return Run;
}

/// Consumes a width or a precision. Returns false if it is too large.
static bool consumeAmount(StringRef &S, std::optional<int32_t> &Amount,
                          bool &IsArgument) {
  IsArgument = S.consume_front("*");
  if (IsArgument || S.empty() || !isDigit(S.front()))
    return true;
  return !S.consumeInteger(10, Amount.emplace());
}

/// Parses the conversion whose `%` starts \p Format.
static std::optional<PrintfPiece> parseConversion(StringRef Format) {
  PrintfPiece P;
  StringRef S = Format.drop_front();
  P.Flags = consumeAnyOf(S, "-+ #0'");
  if (!consumeAmount(S, P.Width, P.WidthIsArgument))
    return std::nullopt;
  if (S.consume_front(".")) {
    P.Precision = 0;
    if (!consumeAmount(S, P.Precision, P.PrecisionIsArgument))
      return std::nullopt;
  }
  // The type of the argument tells the number of lanes.
  if (S.consume_front("v") && consumeAnyOf(S, "0123456789").empty())
    return std::nullopt;
  // HIP formats reach the host's C library, which may know `%qd` or `%I64d`.
  P.Length = consumeAnyOf(S, S.starts_with("I") || S.starts_with("w")
                                 ? "Iwhl0123456789"
                                 : "hlLjztqZ");
  if (S.empty() || !Specifiers.contains(S.front()))
    return std::nullopt;
  P.Specifier = S.front();
  P.Text = Format.drop_back(S.size() - 1);
  return P;
}

SmallVector<PrintfPiece> AMDGPU::parsePrintfFormat(StringRef Format) {
  SmallVector<PrintfPiece> Pieces;
  while (!Format.empty()) {
    PrintfPiece P;
    if (Format.front() != '%') {
      P.Text = Format.take_front(Format.find('%'));
    } else if (std::optional<PrintfPiece> Parsed = parseConversion(Format)) {
      P = *Parsed;
    } else {
      P.IsStray = !Format.starts_with("%%");
      Format = Format.drop_front(!P.IsStray);
      P.Text = Format.take_front();
    }
    Format = Format.drop_front(P.Text.size());
    Pieces.push_back(P);
  }
  return Pieces;
}

/// Whether the i8 \p Char is one of the specifiers, which are all letters.
static Value *emitIsSpecifier(IRBuilderBase &B, Value *Char) {
  uint64_t Mask = 0;
  for (char C : Specifiers)
    Mask |= uint64_t(1) << (C - 'A');
  Value *Bit = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateSub(Char, B.getInt8('A')), B.getInt8(63));
  return B.CreateTrunc(
      B.CreateLShr(B.getInt64(Mask), B.CreateZExt(Bit, B.getInt64Ty())),
      B.getInt1Ty());
}

// For the runtime, a conversion runs from a `%` that is not part of a `%%` to
// the next specifier, and takes one more argument for each `*` on the way.
PrintfArgumentUse AMDGPU::emitPrintfFormatScan(IRBuilderBase &B, Value *Format,
                                               unsigned Index, Value *Last,
                                               Value *BeforeLast) {
  BasicBlock *Entry = B.GetInsertBlock();
  Function *F = Entry->getParent();
  auto *Loop = BasicBlock::Create(B.getContext(), "format.scan", F);
  auto *Done = BasicBlock::Create(B.getContext(), "format.done", F);
  B.CreateCondBr(B.CreateIsNull(Format), Done, Loop);

  B.SetInsertPoint(Loop);
  auto Variable = [&](Value *Initial, const Twine &Name) {
    PHINode *Phi = B.CreatePHI(Initial->getType(), 2, Name);
    Phi->addIncoming(Initial, Entry);
    return Phi;
  };
  Value *Zero = B.getInt32(0), *One = B.getInt32(1), *None = B.getInt32(~0u);
  PHINode *Ptr = Variable(Format, "ptr");
  PHINode *ToSkip = Variable(B.getInt32(Index), "to.skip");
  PHINode *Inside = Variable(B.getFalse(), "inside");
  PHINode *AtStart = Variable(B.getFalse(), "at.start");
  PHINode *SawMinus = Variable(B.getFalse(), "saw.minus");
  PHINode *SawDot = Variable(B.getFalse(), "saw.dot");
  PHINode *Width = Variable(Zero, "width");
  PHINode *Precision = Variable(Zero, "precision");

  Value *Char = B.CreateLoad(B.getInt8Ty(), Ptr);
  auto Is = [&](char C) { return B.CreateICmpEQ(Char, B.getInt8(C)); };
  Value *Outside = B.CreateNot(Inside);
  Value *Starts = B.CreateAnd(Outside, Is('%'));
  Value *Ends = B.CreateAnd(Inside, emitIsSpecifier(B, Char));
  Value *Leaves = B.CreateOr(Ends, B.CreateAnd(AtStart, Is('%')));
  Value *IsStar = B.CreateAnd(Inside, Is('*'));
  Value *Digit =
      B.CreateSub(B.CreateZExt(Char, B.getInt32Ty()), B.getInt32('0'));
  Value *IsDigit = B.CreateICmpULT(Digit, B.getInt32(10));

  // The amount being read is the precision after a dot, and else the width.
  Value *Amount = B.CreateSelect(SawDot, Precision, Width);
  Amount = B.CreateSelect(
      IsDigit, B.CreateAdd(B.CreateMul(Amount, B.getInt32(10)), Digit), Amount);
  Amount = B.CreateSelect(
      IsStar, B.CreateSelect(B.CreateICmpEQ(ToSkip, One), Last, BeforeLast),
      Amount);

  auto Next = [&](PHINode *Phi, Value *V) { Phi->addIncoming(V, Loop); };
  auto NextInConversion = [&](PHINode *Phi, Value *V) {
    Next(Phi, B.CreateSelect(Inside, V, Constant::getNullValue(V->getType())));
  };
  Next(Ptr, B.CreatePtrAdd(Ptr, B.getInt64(1)));
  Next(ToSkip, B.CreateSub(ToSkip, B.CreateZExt(B.CreateOr(Ends, IsStar),
                                                B.getInt32Ty())));
  Next(Inside, B.CreateSelect(Inside, B.CreateNot(Leaves), Starts));
  Next(AtStart, Starts);
  NextInConversion(SawMinus, B.CreateOr(SawMinus, Is('-')));
  NextInConversion(SawDot, B.CreateOr(SawDot, Is('.')));
  NextInConversion(Width, B.CreateSelect(SawDot, Width, Amount));
  NextInConversion(Precision, B.CreateSelect(SawDot, Amount, Precision));

  Value *Found = B.CreateAnd(Ends, B.CreateIsNull(ToSkip));
  Value *IsString = B.CreateAnd(Found, Is('s'));
  Value *MustNegate = B.CreateAnd(SawMinus, B.CreateIsNotNeg(Width));
  Value *SignedWidth = B.CreateSelect(MustNegate, B.CreateNeg(Width), Width);
  Value *Limit = B.CreateSelect(SawDot, Precision, None);
  B.CreateCondBr(B.CreateOr(Found, Is(0)), Done, Loop);

  B.SetInsertPoint(Done);
  auto Result = [&](Value *V) {
    PHINode *Phi = Variable(Constant::getNullValue(V->getType()), "");
    Next(Phi, V);
    return Phi;
  };
  return {Result(IsString), Result(SignedWidth), Result(Limit)};
}
