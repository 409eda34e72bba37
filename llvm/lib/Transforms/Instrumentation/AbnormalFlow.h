//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file finds the places where a function's control flow graph does not
/// tell the whole story to a profiler.
///
/// A call may never come back (exit, longjmp, an exception, a thread that is
/// cancelled or still blocked at exit, a suspended coroutine), may come back
/// twice (setjmp, fork), or may write out or reset the counters. We call such a
/// call an escape. At an escape every count must be in memory, and the number
/// of arrivals says nothing about the number of departures. The same goes for a
/// loop that waits for another thread, or that has no way out.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_ABNORMALFLOW_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_ABNORMALFLOW_H

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {

class BasicBlock;
class Function;
class Instruction;
class Module;

/// Tells whether a call of the function is certain not to be an escape.
using ReturnsNormallyFn = function_ref<bool(const Function &)>;

/// Returns true if the attributes of \p F show that it returns normally.
bool isDeclaredToReturnNormally(const Function &F);

/// Returns true if \p I is an escape.
bool isEscape(const Instruction &I, ReturnsNormallyFn ReturnsNormally);

/// Returns the volatile and atomic reads that may steer \p F, and its memory
/// barriers. A loop with one may be waiting for another thread when the program
/// ends.
SmallVector<const Instruction *> findPolls(const Function &F);

/// Returns the blocks from which control can reach a block that ends the
/// function and satisfies \p IsEnd.
DenseSet<const BasicBlock *>
findBlocksReachingEnd(const Function &F,
                      function_ref<bool(const BasicBlock &)> IsEnd);

/// Returns a block of each cycle from which the function cannot end.
SmallVector<const BasicBlock *> findEndlessCycles(const Function &F);

/// The functions of a module that return normally, by their attributes or by
/// their bodies.
///
/// Instrumentation runs before FunctionAttrs, and asks for less than
/// `willreturn`: loops and recursion need not be shown to end. Finding the
/// answer for a whole module takes linear time.
class ReturningFunctions {
public:
  explicit ReturningFunctions(const Module &M);

  bool operator()(const Function &F) const;

private:
  DenseSet<const Function *> ByBody;
};

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_ABNORMALFLOW_H
