//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Front-end instrumentation derives most counts: the else branch of an `if`
/// ran as often as the statement was reached, less the count of the then
/// branch. After a call that returns twice, such as fork or setjmp, more flow
/// reaches the branch than came into the statement:
///
/// \code
///   if (fork() == 0)  // Reached once.
///     child();        // Counted once.
///   else
///     parent();       // 1 - 1 = 0.
/// \endcode
///
/// Such a call therefore gets one counter before it and one after it, and the
/// difference is added to the flow.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_REPEATEDRETURNS_H
#define LLVM_CLANG_LIB_CODEGEN_REPEATEDRETURNS_H

#include "clang/Basic/LLVM.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>

namespace clang {

class ASTContext;
class CallExpr;
class FunctionDecl;
class Stmt;

namespace CodeGen {

/// The statements under which a call's two counters are kept.
struct CallCounterKeys {
  const Stmt *Calls;
  const Stmt *Returns;
};

/// Returns nothing if \p Call cannot have counters.
std::optional<CallCounterKeys> getCallCounterKeys(const CallExpr *Call);

/// Calls \p Fn for each call in \p S that can have counters. \p S may be null.
void forEachCallCounterKeys(const Stmt *S,
                            llvm::function_ref<void(CallCounterKeys)> Fn);

/// Returns true if a call in \p S has counters, given a test for their keys.
bool hasCallCounters(const Stmt *S,
                     llvm::function_ref<bool(const Stmt *)> IsKey);

/// Decides which of one function's calls need counters.
class RepeatedReturnFinder {
public:
  /// \p SeeWrappers takes in the functions of this file that call fork. It must
  /// be false for a function that other files may define too, because all the
  /// definitions share their counters.
  RepeatedReturnFinder(ASTContext &Ctx, bool SeeWrappers);

  bool mayReturnTwice(const CallExpr *Call);

private:
  bool SeeWrappers;
  llvm::DenseMap<const FunctionDecl *, bool> Wrappers;
};

} // namespace CodeGen
} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_REPEATEDRETURNS_H
