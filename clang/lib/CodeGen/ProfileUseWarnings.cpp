//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ProfileUseWarnings.h"
#include "BackendConsumer.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"

using namespace clang;
using llvm::DiagnosticInfoProfileUse;

/// Returns the warning that a front-end profile would get for the whole file.
static unsigned getSummaryID(DiagnosticInfoProfileUse::Category Category) {
  switch (Category) {
  case DiagnosticInfoProfileUse::Discarded:
    return diag::warn_profile_data_out_of_date;
  case DiagnosticInfoProfileUse::Missing:
    return diag::warn_profile_data_missing;
  case DiagnosticInfoProfileUse::Unprofiled:
  case DiagnosticInfoProfileUse::UnprofiledModule:
    return diag::warn_profile_data_unprofiled;
  }
  llvm_unreachable("Unknown category");
}

void clang::reportProfileUse(const DiagnosticInfoProfileUse &D,
                             const BackendConsumer &Consumer,
                             DiagnosticsEngine &Diags) {
  unsigned SummaryID = getSummaryID(D.getCategory());
  if (Diags.isIgnored(SummaryID, SourceLocation()))
    return;

  const llvm::Function &F = D.getFunction();
  FullSourceLoc Loc =
      Consumer.getFunctionSourceLocation(F).value_or(FullSourceLoc());
  if (D.getCategory() == DiagnosticInfoProfileUse::UnprofiledModule) {
    SourceLocation Start;
    if (Loc.isValid())
      Start = Loc.getManager().getLocForStartOfFile(
          Loc.getManager().getMainFileID());
    Diags.Report(Start, SummaryID) << F.getParent()->getSourceFileName();
    return;
  }

  // Counts that are lost matter wherever the function comes from.
  bool ShowInSystemCode = D.getCategory() != DiagnosticInfoProfileUse::Missing;
  DiagnosticIDs &IDs = *Diags.getDiagnosticIDs();
  unsigned ID = IDs.getCustomDiagID(DiagnosticIDs::CustomDiagDesc(
      diag::Severity::Warning, "profile of '%0': %1",
      DiagnosticIDs::CLASS_WARNING, ShowInSystemCode, ShowInSystemCode,
      IDs.getGroupForDiag(SummaryID)));
  Diags.Report(Loc, ID) << llvm::demangle(F.getName()) << D.getReason();
}
