//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file decides in which loops a profile counter may be kept in a
/// register.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_COUNTERPROMOTIONSAFETY_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_COUNTERPROMOTIONSAFETY_H

#include "AbnormalFlow.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {

class Loop;
class LoopInfo;

/// A promoted counter is written back at its loop's exits. The count is lost,
/// or is added to the wrong total, if the loop is left in another way or the
/// counters are read, reset or copied while it runs. See AbnormalFlow.h.
class CounterPromotionSafety {
public:
  /// Looks at \p F before it is lowered, as that adds calls of the runtime.
  /// If \p Continuous, the counters may be read at any instruction.
  CounterPromotionSafety(const Function &F, ReturnsNormallyFn ReturnsNormally,
                         bool Continuous);

  /// Returns the loops whose counters have to stay in memory, and makes sure
  /// that LICM will not promote them either.
  SmallPtrSet<const Loop *, 8> pinCounters(LoopInfo &LI) const;

private:
  SmallVector<const Instruction *> Hazards;
  bool Continuous;
};

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_COUNTERPROMOTIONSAFETY_H
