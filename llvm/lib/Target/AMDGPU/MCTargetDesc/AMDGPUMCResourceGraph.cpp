//===- AMDGPUMCResourceGraph.cpp - Resolve resource symbols ---------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AMDGPUMCResourceGraph.h"
#include "AMDGPUMCExpr.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/Casting.h"

using namespace llvm;

/// Reduce the definition of a complete symbol, whose callees have been reduced,
/// to a constant or to max(constant, module maximum).
static const MCExpr *reduce(const MCExpr *Definition, MCContext &Ctx) {
  if (isa<MCConstantExpr>(Definition))
    return Definition;
  int64_t Value;
  if (Definition->evaluateAsAbsolute(Value))
    return MCConstantExpr::create(Value, Ctx);

  int64_t Known = 0;
  const MCSymbolRefExpr *Unknown = nullptr;
  SmallVector<const MCExpr *> Worklist = {Definition};
  while (!Worklist.empty()) {
    const MCExpr *E = Worklist.pop_back_val();
    if (const auto *C = dyn_cast<MCConstantExpr>(E)) {
      Known = std::max(Known, C->getValue());
    } else if (const auto *Ref = dyn_cast<MCSymbolRefExpr>(E)) {
      if (Ref->getSymbol().isVariable())
        Worklist.push_back(Ref->getSymbol().getVariableValue());
      else if (!Unknown)
        Unknown = Ref;
      else if (&Unknown->getSymbol() != &Ref->getSymbol())
        return Definition;
    } else if (const auto *Max = dyn_cast<AMDGPUMCExpr>(E);
               Max && Max->getKind() == AMDGPUMCExpr::AGVK_Max) {
      append_range(Worklist, Max->getArgs());
    } else {
      // Inline assembly has redefined a callee's symbol.
      return Definition;
    }
  }
  return AMDGPUMCExpr::createMax({MCConstantExpr::create(Known, Ctx), Unknown},
                                 Ctx);
}

/// The operands of \p Definition if it is that of a flag, and otherwise none.
static ArrayRef<const MCExpr *> getFlagOperands(const MCExpr *Definition) {
  const auto *Or = dyn_cast<AMDGPUMCExpr>(Definition);
  if (Or && Or->getKind() == AMDGPUMCExpr::AGVK_Or)
    return Or->getArgs();
  return {};
}

static bool isSet(const MCExpr *Flag) {
  int64_t Value;
  return Flag->evaluateAsAbsolute(Value) && Value;
}

/// An expression that cannot be evaluated, not even as a relocatable one.
const MCExpr *MCResourceGraph::getUnknown(MCContext &Ctx) {
  if (!Unknown) {
    // A name of its own keeps the numbers of other temporary symbols.
    const MCSymbol *Undefined = Ctx.createTempSymbol("incomplete");
    Unknown =
        AMDGPUMCExpr::createOr({MCSymbolRefExpr::create(Undefined, Ctx)}, Ctx);
  }
  return Unknown;
}

/// Record that \p Operand of the incomplete \p Sym leads to a set flag in
/// \p Distance calls. A symbol gets nearer at most OutOfSight times.
void MCResourceGraph::noteSetOperand(MCSymbol *Sym, const MCExpr *Operand,
                                     unsigned Distance, MCContext &Ctx) {
  Node &N = Nodes.at(Sym);
  if (Distance >= N.DistanceToSet)
    return;
  N.DistanceToSet = Distance;
  Sym->setVariableValue(
      AMDGPUMCExpr::createOr({getUnknown(Ctx), Operand}, Ctx));
  const MCExpr *Ref = MCSymbolRefExpr::create(Sym, Ctx);
  for (MCSymbol *Caller : N.Callers)
    noteSetOperand(Caller, Ref, Distance + 1, Ctx);
}

void MCResourceGraph::setPlaceholder(MCSymbol *Sym, MCContext &Ctx) {
  Sym->setVariableValue(getUnknown(Ctx));
  for (const MCExpr *Operand : getFlagOperands(Nodes.at(Sym).Definition)) {
    if (isSet(Operand))
      noteSetOperand(Sym, Operand, 0, Ctx);
    else if (const auto *Ref = dyn_cast<MCSymbolRefExpr>(Operand))
      if (auto It = Nodes.find(&Ref->getSymbol()); It != Nodes.end())
        noteSetOperand(Sym, Operand, It->second.DistanceToSet + 1, Ctx);
  }
}

bool MCResourceGraph::dependsOn(const MCSymbol *From,
                                const MCSymbol *To) const {
  auto Target = Nodes.find(To);
  if (Target == Nodes.end() || Target->second.Callers.empty())
    return false;

  SmallSetVector<const MCSymbol *, 8> Reached;
  Reached.insert(From);
  for (size_t I = 0; I != Reached.size() && !Reached.contains(To); ++I)
    if (auto It = Nodes.find(Reached[I]); It != Nodes.end())
      Reached.insert_range(It->second.Callees);
  return Reached.contains(To);
}

bool MCResourceGraph::tryAddCallee(MCSymbol *Sym, const MCSymbol *Callee) {
  if (Callee->isVariable() && !Nodes.contains(Callee))
    return true;
  if (dependsOn(Callee, Sym))
    return false;

  Nodes[Callee].Callers.push_back(Sym);
  Node &N = Nodes[Sym];
  N.Callees.push_back(Callee);
  ++N.NumAwaited;
  return true;
}

void MCResourceGraph::define(MCSymbol *Sym, const MCExpr *Value) {
  Sym->setVariableValue(Value);
  Nodes[Sym].Definition = Value;
  NewlyDefined.push_back(Sym);
}

const MCExpr *MCResourceGraph::getDefinition(const MCSymbol *Sym) const {
  auto It = Nodes.find(Sym);
  if (It != Nodes.end() && It->second.Definition)
    return It->second.Definition;
  return Sym->getVariableValue();
}

void MCResourceGraph::simplify(MCContext &Ctx) {
  SmallVector<MCSymbol *, 16> Complete;
  for (MCSymbol *Sym : NewlyDefined) {
    if (Nodes.at(Sym).NumAwaited)
      setPlaceholder(Sym, Ctx);
    else
      Complete.push_back(Sym);
  }
  NewlyDefined.clear();

  while (!Complete.empty()) {
    MCSymbol *Sym = Complete.pop_back_val();
    const Node &N = Nodes.at(Sym);
    const MCExpr *Value = reduce(N.Definition, Ctx);
    Sym->setVariableValue(Value);
    for (MCSymbol *Caller : N.Callers) {
      Node &Waiting = Nodes.at(Caller);
      if (--Waiting.NumAwaited == 0)
        Complete.push_back(Caller);
      else if (!getFlagOperands(Waiting.Definition).empty() && isSet(Value))
        noteSetOperand(Caller, Value, 0, Ctx);
    }
    Nodes.erase(Sym);
  }
}
