//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares ProfileUseReport, which tells the user what became of the
/// profile of each function in a module.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TRANSFORMS_INSTRUMENTATION_PROFILEUSEREPORT_H
#define LLVM_LIB_TRANSFORMS_INSTRUMENTATION_PROFILEUSEREPORT_H

#include "ProfileMatcher.h"
#include "llvm/Transforms/Instrumentation/ProfileUseDiagnostic.h"
#include <string>
#include <vector>

namespace llvm {

/// Each function gets a remark, and a warning if it loses counts. A module that
/// is as it was in training gets no warning.
class ProfileUseReport {
public:
  ProfileUseReport(const Module &M, bool IsCS);

  /// To be called once for each function. \p Hash is that of its CFG.
  void add(const Function &F, const ProfileMatch &Match, uint64_t Hash = 0);

  /// Reports that a function has got all of its profile but one part. \p Plain
  /// is a whole message, for a user who gets no source location.
  void addPartialLoss(const Function &F, const Twine &Reason,
                      const Twine &Plain);

  /// Gives the warnings that depend on all of the module's functions.
  void finish();

private:
  struct Warning {
    DiagnosticInfoProfileUse::Category Category;
    const Function *F;
    std::string Reason;
    /// If empty, only a front end gets the warning.
    std::string Plain = "";
  };

  void warn(const Warning &W) const;
  void countOwnFunction(const Function &F, pgo_use::Outcome Result);

  const Module &M;
  bool IsCS;
  bool HasFrontEnd;
  bool WantsRemarks;

  /// Of the functions that no other module has.
  const Function *FirstOwn = nullptr;
  bool HasExternal = false, HasProfiledExternal = false;
  bool HasProfiledLocal = false;

  /// These lose nothing if the module was not part of the trained program.
  std::vector<Warning> ChangedCopies, AmbiguousLocals;
};

} // namespace llvm

#endif // LLVM_LIB_TRANSFORMS_INSTRUMENTATION_PROFILEUSEREPORT_H
