//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RepeatedReturns.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace CodeGen;

static constexpr StringRef ForkNames[] = {"fork", "forkpty"};

static void forEachCall(const Stmt *S,
                        llvm::function_ref<void(const CallExpr *)> Fn) {
  SmallVector<const Stmt *, 16> Worklist = {S};
  while (!Worklist.empty()) {
    const Stmt *Next = Worklist.pop_back_val();
    if (!Next)
      continue;
    if (const auto *Call = dyn_cast<CallExpr>(Next))
      Fn(Call);
    llvm::append_range(Worklist, Next->children());
  }
}

std::optional<CallCounterKeys>
CodeGen::getCallCounterKeys(const CallExpr *Call) {
  // The call itself may have a counter already, as an operand of && or ||.
  if (const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()))
    return CallCounterKeys{Member, Member->getBase()};
  const auto *Decay = dyn_cast<ImplicitCastExpr>(Call->getCallee());
  if (!Decay || Decay->getCastKind() != CK_FunctionToPointerDecay)
    return std::nullopt;
  return CallCounterKeys{Decay, Decay->getSubExpr()};
}

void CodeGen::forEachCallCounterKeys(
    const Stmt *S, llvm::function_ref<void(CallCounterKeys)> Fn) {
  forEachCall(S, [&](const CallExpr *Call) {
    if (std::optional<CallCounterKeys> Keys = getCallCounterKeys(Call))
      Fn(*Keys);
  });
}

/// A wrapper that cannot be seen mostly says what it is, as xfork does. A wrong
/// guess costs two counters.
static bool isNamedLikeFork(const FunctionDecl *FD) {
  return FD && FD->getIdentifier() &&
         (FD->getName().contains_insensitive("fork") ||
          FD->getName().contains_insensitive("daemoni"));
}

static bool isForkReferenced(ASTContext &Ctx) {
  return llvm::any_of(ForkNames, [&](StringRef Name) {
    return llvm::any_of(
        Ctx.getTranslationUnitDecl()->lookup(&Ctx.Idents.get(Name)),
        [](const NamedDecl *D) { return D->isReferenced(); });
  });
}

bool CodeGen::hasCallCounters(const Stmt *S,
                              llvm::function_ref<bool(const Stmt *)> IsKey) {
  bool Found = false;
  forEachCallCounterKeys(
      S, [&](CallCounterKeys Keys) { Found |= IsKey(Keys.Calls); });
  return Found;
}

RepeatedReturnFinder::RepeatedReturnFinder(ASTContext &Ctx, bool SeeWrappers)
    : SeeWrappers(SeeWrappers && isForkReferenced(Ctx)) {}

bool RepeatedReturnFinder::mayReturnTwice(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !getCallCounterKeys(Call))
    return false;
  if (Callee->hasAttr<ReturnsTwiceAttr>() || isNamedLikeFork(Callee))
    return true;
  if (!SeeWrappers)
    return false;
  auto [It, IsNew] = Wrappers.try_emplace(Callee, false);
  bool &Forks = It->second;
  if (IsNew)
    forEachCall(Callee->getBody(), [&](const CallExpr *Inner) {
      Forks |= isNamedLikeFork(Inner->getDirectCallee());
    });
  return Forks;
}
