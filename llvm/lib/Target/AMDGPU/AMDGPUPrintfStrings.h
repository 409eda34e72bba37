//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds the constants that a format or a string argument of printf can be.
///
/// A literal reaches printf through a local variable at -O0, and through a
/// select, a phi or a lookup table if the program chooses one or the optimizer
/// has merged calls.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_AMDGPU_AMDGPUPRINTFSTRINGS_H
#define LLVM_LIB_TARGET_AMDGPU_AMDGPUPRINTFSTRINGS_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class AllocaInst;
class Constant;
class DataLayout;
class Instruction;
class LoadInst;
class Value;

namespace AMDGPU {

/// The values that a pointer can have. Empty if they are not known.
using PointerChoices = SmallVector<Constant *, 1>;

class PrintfStringFinder {
public:
  explicit PrintfStringFinder(const DataLayout &DL) : DL(DL) {}

  /// Returns the choices for \p Ptr, in bounded time. The loads of a local
  /// variable on the way are replaced by the values that were stored.
  PointerChoices find(Value *Ptr);

private:
  using Values = SmallVector<Value *, 2>;

  /// The values that \p V is one of. Empty if they are not known.
  Values getSources(Value *V);
  Values getLoaded(LoadInst *Load);
  void forwardStores(AllocaInst *Variable);

  const DataLayout &DL;
  DenseSet<AllocaInst *> SeenVariables;
  /// What a load of one of those variables gives.
  DenseMap<Value *, Value *> Forwarded;
  /// What writes to a local array or structure. Empty if that is not known.
  DenseMap<AllocaInst *, SmallVector<Instruction *, 0>> Writes;
};

} // namespace AMDGPU
} // namespace llvm

#endif // LLVM_LIB_TARGET_AMDGPU_AMDGPUPRINTFSTRINGS_H
