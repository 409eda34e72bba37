//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Shapes may add 30% to a raw profile, which leaves about 30 bits for each
/// branch. So fields are packed, and numbers are Elias gamma codes of how far
/// they are from what is usual. One description serves to write and to read.
///
//===----------------------------------------------------------------------===//

#include "FunctionShape.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using Kind = FunctionShape::Kind;

namespace {

/// Each method writes its argument, or reads into it.
class Coder {
public:
  Coder() = default;
  explicit Coder(StringRef Input) : Bytes(Input), IsReading(true) {}

  std::string take() { return std::move(Bytes); }
  bool isSound() const {
    return !IsDamaged && divideCeil(Position, 8) == Bytes.size();
  }

  void code(FunctionShape &Shape) {
    if (flag(Shape.Callees != 0))
      bits(Shape.Callees, 32);
    number(Shape.Work);
    target(Shape.First);
    size(Shape.Steps);
    for (FunctionShape::Step &S : Shape.Steps)
      code(S);

    size(Shape.Counted);
    // Counters of equal cost are in the order of their arcs.
    unsigned Last = 0;
    for (unsigned &Arc : Shape.Counted) {
      constexpr unsigned NearBits = 3;
      unsigned Gap = Arc - Last - 1;
      if (NumArcs > 4 << NearBits && flag(isUInt<NearBits>(Gap))) {
        bits(Gap, NearBits);
        Arc = Last + Gap + 1;
      } else {
        bits(Arc, Log2_32_Ceil(NumArcs));
      }
      Last = Arc;
    }
    for (SmallVectorImpl<uint8_t> &Hashes : Shape.Sites) {
      size(Hashes);
      for (uint8_t &Hash : Hashes)
        bits(Hash, 8);
    }
  }

private:
  void code(FunctionShape::Step &S) {
    unsigned What = unsigned(S.What);
    number(What);
    IsDamaged |= What > unsigned(Kind::None);
    S.What = Kind(What);

    unsigned Probe = !S.HasProbe                         ? 1
                     : S.Next == FunctionShape::ToBranch ? 0
                                                         : 2;
    number(Probe);
    S.HasProbe = Probe != 1;
    if (S.HasProbe) {
      ++NumProbes;
      S.IsResumed = flag(S.IsResumed);
      NumArcs += 1 + S.IsResumed;
      if (Probe)
        target(S.Next);
      else
        S.Next = FunctionShape::ToBranch;
    }

    if (S.What == Kind::None)
      return;
    bits(S.Content, FunctionShape::ContentBits);
    if (S.isTwoWay())
      S.IsInverted = flag(S.IsInverted);
    if (S.What == Kind::Test && flag(S.Anchor != 0))
      bits(S.Anchor, FunctionShape::AnchorBits);
    if (S.What == Kind::Select) {
      near(S.SelectIndex, NextSelect);
      NextSelect = S.SelectIndex + 1;
      return;
    }

    if (S.What == Kind::Test || S.What == Kind::Invoke)
      S.Edges.resize(2);
    else
      size(S.Edges);
    IsDamaged |= S.Edges.empty();
    unsigned Case = -1;
    for (auto [Index, E] : enumerate(S.Edges)) {
      // Many cases share a destination.
      if (Index > 1 && flag(E.To == S.Edges[Index - 1].To))
        E.To = S.Edges[Index - 1].To;
      else
        target(E.To);
      NumArcs += E.To != FunctionShape::NoArc;
      if (S.What == Kind::Switch || S.What == Kind::Jump) {
        if (Index && flag(E.Body == S.Edges[Index - 1].Body))
          E.Body = S.Edges[Index - 1].Body;
        else
          bits(E.Body, FunctionShape::BodyBits);
      }
      if (Index && S.What == Kind::Switch) {
        unsigned Expected = Case + 1;
        near(Case = E.Case, Expected);
        E.Case = Case;
      }
    }
  }

  void target(unsigned &To) {
    // The usual ones come first.
    const unsigned Usual[] = {NumProbes + 1, FunctionShape::Outside,
                              NumProbes + 2, FunctionShape::NoArc};
    unsigned Code = find(Usual, To) - Usual;
    if (Code == std::size(Usual))
      Code += zigzag(To - NumProbes);
    number(Code);
    To = Code < std::size(Usual)
             ? Usual[Code]
             : NumProbes + unzigzag(Code - std::size(Usual));
  }

  static unsigned zigzag(unsigned N) { return N << 1 ^ -(N >> 31); }
  static unsigned unzigzag(unsigned N) { return N >> 1 ^ -(N & 1); }

  void near(unsigned &N, unsigned Expected) {
    unsigned Distance = zigzag(N - Expected);
    number(Distance);
    N = Expected + unzigzag(Distance);
  }

  template <class ListT> void size(ListT &List) {
    unsigned Size = List.size();
    number(Size);
    // Each element takes a bit, but for the counter of a lone arc.
    IsDamaged |= IsReading && Position + Size > Bytes.size() * 8 + 1;
    List.resize(IsDamaged ? 0 : Size);
  }

  void number(unsigned &N) {
    unsigned Width = 0;
    while (Width != 31 && !flag(Width == Log2_32(N + 1)))
      ++Width;
    unsigned Low = (N + 1) & maskTrailingOnes<unsigned>(Width);
    bits(Low, Width);
    N = (1U << Width | Low) - 1;
  }

  template <class T> void bits(T &N, unsigned Width) {
    uint32_t Result = 0;
    for (unsigned I = 0; I != Width; ++I)
      Result |= uint32_t(flag(N >> I & 1)) << I;
    N = Result;
  }

  bool flag(bool Bit) {
    size_t Byte = Position / 8, Shift = Position % 8;
    ++Position;
    if (IsReading)
      return Byte >= Bytes.size() || Bytes[Byte] >> Shift & 1;
    Bytes.resize(Byte + 1);
    Bytes.back() |= Bit << Shift;
    return Bit;
  }

  std::string Bytes;
  bool IsReading = false, IsDamaged = false;
  size_t Position = 0;
  unsigned NumProbes = 0, NumArcs = 1, NextSelect = 0;
};

} // namespace

std::string FunctionShape::encode() const {
  FunctionShape Copy = *this;
  Coder Writer;
  Writer.code(Copy);
  return Writer.take();
}

std::optional<FunctionShape> FunctionShape::decode(StringRef Bytes) {
  FunctionShape Shape;
  Coder Reader(Bytes);
  Reader.code(Shape);
  if (!Reader.isSound())
    return std::nullopt;
  return Shape;
}
