//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ProfileUseReport.h"
#include "FileIdentity.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using pgo_use::Outcome;

namespace llvm {
extern cl::opt<bool> PGOWarnMissing;
extern cl::opt<bool> NoPGOWarnMismatch;
extern cl::opt<bool> NoPGOWarnMismatchComdatWeak;
} // namespace llvm

int DiagnosticInfoProfileUse::getKindID() {
  static const int ID = getNextAvailablePluginDiagnosticKind();
  return ID;
}

void DiagnosticInfoProfileUse::print(DiagnosticPrinter &DP) const {
  DP << demangle(F.getName()) << ": " << Reason;
}

static StringRef describe(Outcome Result) {
  switch (Result) {
  case Outcome::Applied:
    return "profile applied";
  case Outcome::Recovered:
    return "stale profile recovered";
  case Outcome::TooManyCriticalEdges:
    return "too many critical edges (see -pgo-critical-edge-threshold)";
  case Outcome::CounterMismatch:
    return "inconsistent number of counts";
  case Outcome::HashMismatch:
    return "function control flow change detected (hash mismatch)";
  case Outcome::Ambiguous:
    return "ambiguous profile: several files have this static function";
  case Outcome::Malformed:
    return "malformed instrumentation profile data";
  case Outcome::NoProfile:
    return "no profile data available for function";
  }
  llvm_unreachable("Unknown outcome");
}

static bool isUsed(Outcome Result) {
  return Result == Outcome::Applied || Result == Outcome::Recovered;
}

static std::string getPlainWarning(const Function &F, const ProfileMatch &Match,
                                   uint64_t Hash) {
  if (Match.Result == Outcome::CounterMismatch)
    return formatv("Inconsistent number of counts in {0}: the profile may be "
                   "stale or there is a function name collision.",
                   F.getName());
  return formatv("{0} {1} Hash = {2} up to {3} count discarded",
                 describe(Match.Result), F.getName(), Hash,
                 Match.getLargestTotal());
}

static std::string getReason(const ProfileMatch &Match) {
  std::string Reason = describe(Match.Result).str();
  if (uint64_t Total = Match.getLargestTotal())
    Reason += formatv("; up to {0} counts discarded", Total);
  return Reason;
}

/// This bypasses OptimizationRemarkEmitter and its threshold of hotness: an
/// audit needs the cold functions too, and those whose hotness is lost.
template <class RemarkT>
static void emitRemark(const Function &F, const ProfileMatch &Match) {
  using ore::NV;
  RemarkT Remark(pgo_use::RemarkPass, getName(Match.Result), &F);
  Remark << NV("Function", demangle(F.getName())) << ": "
         << (isUsed(Match.Result) ? describe(Match.Result).str()
                                  : getReason(Match));
  if (Match.IsMoved)
    Remark << " (profiled as " << NV("ProfileName", Match.Records.front().Name)
           << ")";
  Remark << ore::setExtraArgs();
  for (const NamedInstrProfRecord &Record : Match.Records)
    Remark << NV(pgo_use::NameMD5Key, MD5Hash(Record.Name))
           << NV(pgo_use::HashKey, Record.Hash);
  F.getContext().diagnose(Remark);
}

/// Returns true if other modules may have a function of the same name.
static bool mayHaveCopies(const Function &F) {
  return F.hasComdat() || F.isWeakForLinker() ||
         F.hasAvailableExternallyLinkage();
}

ProfileUseReport::ProfileUseReport(const Module &M, bool IsCS)
    : M(M), IsCS(IsCS),
      HasFrontEnd(M.getContext().getDiagHandlerPtr()->isAnalysisRemarkEnabled(
          DiagnosticInfoProfileUse::Channel)),
      WantsRemarks(OptimizationRemarkEmitter::allowExtraAnalysis(
          M.getContext(), pgo_use::RemarkPass)) {}

void ProfileUseReport::warn(const Warning &W) const {
  if (HasFrontEnd)
    M.getContext().diagnose(
        DiagnosticInfoProfileUse(W.Category, *W.F, W.Reason));
  else if (!W.Plain.empty())
    M.getContext().diagnose(
        DiagnosticInfoPGOProfile(M.getName().data(), W.Plain, DS_Warning));
}

void ProfileUseReport::countOwnFunction(const Function &F, Outcome Result) {
  bool IsProfiled =
      Result != Outcome::NoProfile && Result != Outcome::Ambiguous;
  if (!FirstOwn)
    FirstOwn = &F;
  HasExternal |= !isFileLocal(F);
  (isFileLocal(F) ? HasProfiledLocal : HasProfiledExternal) |= IsProfiled;
}

void ProfileUseReport::add(const Function &F, const ProfileMatch &Match,
                           uint64_t Hash) {
  Outcome Result = Match.Result;
  if (WantsRemarks && isUsed(Result))
    emitRemark<OptimizationRemark>(F, Match);
  else if (WantsRemarks)
    emitRemark<OptimizationRemarkMissed>(F, Match);

  bool IsLeftOut = Result != Outcome::Applied && Match.Records.empty() &&
                   (F.hasFnAttribute(Attribute::Naked) ||
                    F.hasFnAttribute(Attribute::NoProfile) ||
                    F.hasFnAttribute(Attribute::SkipProfile));
  if (!IsLeftOut && !mayHaveCopies(F))
    countOwnFunction(F, Result);

  if (Result == Outcome::NoProfile && PGOWarnMissing)
    M.getContext().diagnose(DiagnosticInfoPGOProfile(
        M.getName().data(), getPlainWarning(F, Match, Hash), DS_Warning));
  else if (Result == Outcome::NoProfile && !IsLeftOut && !IsCS)
    warn({DiagnosticInfoProfileUse::Missing, &F, getReason(Match)});
  if (isUsed(Result) || Result == Outcome::NoProfile ||
      (IsLeftOut && Result != Outcome::Malformed) ||
      (NoPGOWarnMismatch && Result != Outcome::CounterMismatch))
    return;

  Warning W = {DiagnosticInfoProfileUse::Discarded, &F, getReason(Match),
               getPlainWarning(F, Match, Hash)};
  if (Result == Outcome::TooManyCriticalEdges && Match.Records.empty())
    W.Category = DiagnosticInfoProfileUse::Unprofiled;
  bool IsCopy = Result == Outcome::HashMismatch && mayHaveCopies(F) &&
                NoPGOWarnMismatchComdatWeak;
  if (!IsCopy && Result != Outcome::Ambiguous)
    warn(W);
  else if (!IsCopy)
    AmbiguousLocals.push_back(std::move(W));
  else if (Match.getLargestTotal() &&
           !NoPGOWarnMismatchComdatWeak.getNumOccurrences())
    ChangedCopies.push_back(std::move(W));
}

void ProfileUseReport::addPartialLoss(const Function &F, const Twine &Reason,
                                      const Twine &Plain) {
  if (WantsRemarks)
    M.getContext().diagnose(
        OptimizationRemarkMissed(pgo_use::RemarkPass, "PartlyIgnored", &F)
        << ore::NV("Function", demangle(F.getName())) << ": " << Reason.str());
  warn({DiagnosticInfoProfileUse::Discarded, &F, Reason.str(), Plain.str()});
}

void ProfileUseReport::finish() {
  // A local function may have got its profile from the same header elsewhere.
  bool WasTrained =
      !FirstOwn || (HasExternal ? HasProfiledExternal : HasProfiledLocal);
  if (!WasTrained && !HasProfiledLocal && !IsCS)
    warn({DiagnosticInfoProfileUse::UnprofiledModule, FirstOwn,
          "no profile data available for its file"});

  for (Warning &W : AmbiguousLocals) {
    if (!WasTrained)
      W.Category = DiagnosticInfoProfileUse::Unprofiled;
    warn(W);
  }
  // Early inlining can give an inline function another shape in each module.
  // The profile has a record for each module that was trained.
  if (WasTrained)
    for (const Warning &W : ChangedCopies)
      warn(W);
}
