//===- AMDGPUMCResourceGraph.h - Resolve resource symbols -------*- C++ -*-===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
/// \file
/// Keeps the resource symbols of functions cheap to evaluate.
///
/// A function's resource symbols are defined in terms of those of its callees:
///
///   .set g.num_vgpr, max(8, h.num_vgpr)
///   .set f.num_vgpr, max(4, g.num_vgpr)
///
/// MC remembers no results, so to evaluate f.num_vgpr is to recurse along every
/// path of calls from f. But a definition is needed only until it is printed.
/// After that, this class equates the symbol to something shallow that
/// evaluates alike:
///
///  - a constant, if its value is known;
///  - max(constant, module maximum), if only that maximum is unknown;
///  - an expression that cannot be evaluated, while the symbol is incomplete,
///    that is, while a function that it depends on is yet to be emitted.
///
/// An incomplete flag, such as or(0, g.has_recursion), may be known to be set,
/// which decides fields of a kernel descriptor. foldAMDGPUMCExpr finds that out
/// only within a few calls, so the flag becomes or(unknown, operand), with the
/// one operand that is on the shortest path to a set flag.
///
/// Functions are emitted bottom-up, so symbols are seldom incomplete outside of
/// a cycle of calls. The cost is linear in the number of calls, except that a
/// call that may close a cycle searches the incomplete symbols.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_AMDGPU_MCTARGETDESC_AMDGPUMCRESOURCEGRAPH_H
#define LLVM_LIB_TARGET_AMDGPU_MCTARGETDESC_AMDGPUMCRESOURCEGRAPH_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {

class MCContext;
class MCExpr;
class MCSymbol;

class MCResourceGraph {
public:
  /// Record that the coming definition of \p Sym refers to \p Callee.
  /// \returns false, and records nothing, if that would close a cycle.
  bool tryAddCallee(MCSymbol *Sym, const MCSymbol *Callee);

  /// Equate \p Sym to \p Value.
  void define(MCSymbol *Sym, const MCExpr *Value);

  /// The value of \p Sym, or its definition if it is incomplete.
  const MCExpr *getDefinition(const MCSymbol *Sym) const;

  /// Replace the definitions made so far, which must have been printed.
  void simplify(MCContext &Ctx);

private:
  /// foldAMDGPUMCExpr looks 16 expressions deep, and a call takes two.
  static constexpr unsigned OutOfSight = 8;

  /// A symbol that is incomplete, or not yet simplified.
  struct Node {
    const MCExpr *Definition = nullptr;
    /// The callees that were incomplete when the symbol was defined.
    SmallVector<const MCSymbol *, 1> Callees;
    /// How many of them still are.
    unsigned NumAwaited = 0;
    /// The symbols that wait for this one.
    SmallVector<MCSymbol *, 1> Callers;
    /// For a flag, the number of calls to one with an operand that is set.
    unsigned DistanceToSet = OutOfSight;
  };

  bool dependsOn(const MCSymbol *From, const MCSymbol *To) const;
  const MCExpr *getUnknown(MCContext &Ctx);
  void setPlaceholder(MCSymbol *Sym, MCContext &Ctx);
  void noteSetOperand(MCSymbol *Sym, const MCExpr *Operand, unsigned Distance,
                      MCContext &Ctx);

  DenseMap<const MCSymbol *, Node> Nodes;
  SmallVector<MCSymbol *> NewlyDefined;
  const MCExpr *Unknown = nullptr;
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_AMDGPU_MCTARGETDESC_AMDGPUMCRESOURCEGRAPH_H
