//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares the warnings of profile use, in a form that lets a front
/// end give them its own groups and source locations.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TRANSFORMS_INSTRUMENTATION_PROFILEUSEDIAGNOSTIC_H
#define LLVM_TRANSFORMS_INSTRUMENTATION_PROFILEUSEDIAGNOSTIC_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/Compiler.h"

namespace llvm {

/// A DiagnosticHandler asks for these by enabling analysis remarks for Channel.
/// Any other gets a DiagnosticInfoPGOProfile when counts are discarded.
class LLVM_ABI DiagnosticInfoProfileUse : public DiagnosticInfo {
public:
  static constexpr StringLiteral Channel = "front-end-profile-warnings";

  enum Category {
    /// Some or all of the function's counts are discarded.
    Discarded,
    /// The function cannot get a profile, and may never have had one.
    Unprofiled,
    /// The profile does not have the function.
    Missing,
    /// It has none of the module's own functions, of which this is the first.
    UnprofiledModule,
  };

  DiagnosticInfoProfileUse(Category Cat, const Function &F,
                           StringRef Reason LLVM_LIFETIME_BOUND)
      : DiagnosticInfo(getKindID(), DS_Warning), Cat(Cat), F(F),
        Reason(Reason) {}

  Category getCategory() const { return Cat; }
  const Function &getFunction() const { return F; }
  /// Does not name the function.
  StringRef getReason() const { return Reason; }

  void print(DiagnosticPrinter &DP) const override;

  static bool classof(const DiagnosticInfo *DI) {
    return DI->getKind() == getKindID();
  }

private:
  static int getKindID();

  Category Cat;
  const Function &F;
  StringRef Reason;
};

} // namespace llvm

#endif // LLVM_TRANSFORMS_INSTRUMENTATION_PROFILEUSEDIAGNOSTIC_H
