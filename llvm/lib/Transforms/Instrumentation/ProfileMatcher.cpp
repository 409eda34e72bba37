//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Trained as `cc x.c` and compiled as `cc src/x.c`, a static function is
/// "x.c;work" in the profile and "src/x.c;work" here. Other files may have a
/// `work` too, often the same one from a header. The candidates are narrowed in
/// steps:
///
/// 1. Those that are certainly of this file, if there are any: they have its
///    tag, or else its path.
/// 2. Those whose hashes fit the function.
/// 3. Those whose paths end most like this file's, and then those whose files
///    have most of its static functions.
///
/// If several remain, none is used.
///
//===----------------------------------------------------------------------===//

#include "ProfileMatcher.h"
#include "CounterLayout.h"
#include "FileIdentity.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using pgo_use::Outcome;

#define DEBUG_TYPE "pgo-instrumentation"

STATISTIC(NumSearches, "Number of passes over all names in a profile.");

/// Returns the path, which may be empty, and the symbol of a name in a profile.
static std::pair<StringRef, StringRef> splitName(StringRef Name) {
  // A path may have the delimiter in it. Searching forward is much the faster.
  size_t Start = 0;
  for (size_t At;
       (At = Name.find(GlobalIdentifierDelimiter, Start)) != StringRef::npos;)
    Start = At + 1;
  return {Name.take_front(Start ? Start - 1 : 0), Name.drop_front(Start)};
}

static StringRef getPath(const ProfileMatch &Match) {
  return splitName(Match.Records.front().Name).first;
}

static unsigned countCommonComponents(StringRef A, StringRef B) {
  // The profile may be from any host, and this style takes either slash.
  using namespace sys::path;
  auto First = rbegin(A, Style::windows);
  auto Differs =
      std::mismatch(First, rend(A), rbegin(B, Style::windows), rend(B)).first;
  return std::distance(First, Differs);
}

uint64_t ProfileMatch::getLargestTotal() const {
  uint64_t Largest = 0;
  for (const NamedInstrProfRecord &Record : Records)
    Largest = std::max(Largest, pgo_use::getTotalCount(Record));
  return Largest;
}

ProfileMatcher::ProfileMatcher(const Module &M, IndexedInstrProfReader &Reader,
                               bool IsCS)
    : M(M), Reader(Reader), IsCS(IsCS), Tag(getFileTag(M)) {}

/// Returns all records of this stage that have one name.
ProfileMatch ProfileMatcher::lookup(StringRef Name, StringRef DeprecatedName) {
  ArrayRef<NamedInstrProfRecord> All;
  if (Error E = Reader.getInstrProfRecords(Name, DeprecatedName).moveInto(All))
    return {InstrProfError::take(std::move(E)).first ==
                    instrprof_error::unknown_function
                ? Outcome::NoProfile
                : Outcome::Malformed};
  ProfileMatch Match;
  for (const NamedInstrProfRecord &Record : All)
    if (NamedInstrProfRecord::hasCSFlagInHash(Record.Hash) == IsCS) {
      Match.Result = Outcome::Applied;
      Match.Records.push_back(Record);
    }
  return Match;
}

bool ProfileMatcher::hasOwnTag(ArrayRef<NamedInstrProfRecord> Records) const {
  return any_of(Records, [&](const NamedInstrProfRecord &Record) {
    return CounterLayout::getTag(Record.Hash) == Tag;
  });
}

/// Chooses among the records of one name, which several files may have had.
ProfileMatch ProfileMatcher::selectFitting(ProfileMatch Named,
                                           FitFn Fit) const {
  if (Named.Result != Outcome::Applied)
    return Named;
  // An edit can change the tag, so another will do if ours is not there.
  bool IsTagPresent = hasOwnTag(Named.Records);
  SmallDenseSet<unsigned> Tags;
  ProfileMatch Fitting, Unfit = {Outcome::HashMismatch};
  for (NamedInstrProfRecord &Record : Named.Records) {
    RecordFit How = Fit(Record);
    if (How == RecordFit::Tagged && IsTagPresent && !hasOwnTag(Record))
      continue;
    if (How == RecordFit::Tagged)
      Tags.insert(CounterLayout::getTag(Record.Hash));
    (How == RecordFit::None ? Unfit : Fitting)
        .Records.push_back(std::move(Record));
  }
  if (Fitting.Records.empty())
    return Unfit;
  Fitting.Result = Tags.size() > 1 ? Outcome::Ambiguous : Outcome::Applied;
  return Fitting;
}

ProfileMatch ProfileMatcher::selectFile(std::vector<ProfileMatch> Files,
                                        bool AreOwn, FitFn Fit) const {
  ProfileMatch Best, Changed;
  Likeness BestLikeness;
  for (ProfileMatch &File : Files) {
    StringRef Path = getPath(File);
    ProfileMatch Match = selectFitting(std::move(File), Fit);
    Likeness Score = Paths.lookup(Path);
    if (Match.Result == Outcome::HashMismatch) {
      if (AreOwn || Path == TrainedPath)
        Changed = std::move(Match);
    } else if (Best.Records.empty() || Score > BestLikeness) {
      Best = std::move(Match);
      BestLikeness = Score;
    } else if (Score == BestLikeness) {
      Best.Result = Outcome::Ambiguous;
      move(Match.Records, std::back_inserter(Best.Records));
    }
  }
  // If this file is known to be another, the function is new or was dropped.
  bool AreOthers = Best.Result == Outcome::Ambiguous && !AreOwn &&
                   TrainedPath && BestLikeness < Paths.lookup(*TrainedPath);
  return Best.Records.empty() || AreOthers ? Changed : Best;
}

void ProfileMatcher::search() {
  if (std::exchange(HasSearched, true))
    return;
  ++NumSearches;
  for (const Function &F : M)
    if (isFileLocal(F))
      Namesakes.try_emplace(getPathlessName(F.getName()));
  Reader.forEachFunctionName([&](StringRef Name) {
    auto [Path, Symbol] = splitName(Name);
    if (Path.empty() && !isPromotedName(Symbol))
      return;
    auto It = Namesakes.find(getPathlessName(Symbol));
    if (It == Namesakes.end())
      return;
    It->second.push_back(Name);
    if (!Path.empty())
      ++Paths[Path].second;
  });

  // One function's name in common is too likely to be chance.
  Likeness Best = {0, 1};
  StringRef OwnPath = M.getSourceFileName();
  for (auto &[Path, Score] : Paths) {
    Score.first = Path == OwnPath ? ~0U : countCommonComponents(Path, OwnPath);
    if (Score >= Best)
      TrainedPath = Score > Best ? std::optional(Path) : std::nullopt;
    Best = std::max(Best, Score);
  }
}

ProfileMatch ProfileMatcher::find(const Function &F, StringRef Name,
                                  StringRef DeprecatedName, FitFn Fit) {
  ProfileMatch Named = lookup(Name, DeprecatedName);
  auto IsOwn = [&](const NamedInstrProfRecord &Record) {
    return hasOwnTag(Record) || Fit(Record) == RecordFit::Untagged;
  };
  if (!isFileLocal(F) || Named.Result == Outcome::Malformed ||
      any_of(Named.Records, IsOwn))
    return selectFitting(std::move(Named), Fit);

  search();
  std::vector<ProfileMatch> Own, Others;
  for (StringRef Namesake : Namesakes[getPathlessName(F.getName())]) {
    ProfileMatch File = lookup(Namesake);
    if (File.Result == Outcome::Malformed)
      return File;
    if (File.Result == Outcome::Applied)
      (hasOwnTag(File.Records) ? Own : Others).push_back(std::move(File));
  }
  bool AreOwn = !Own.empty();
  if (!AreOwn && Named.Result == Outcome::Applied)
    return selectFitting(std::move(Named), Fit);
  ProfileMatch Match =
      selectFile(std::move(AreOwn ? Own : Others), AreOwn, Fit);
  Match.IsMoved =
      Match.Result == Outcome::Applied || Match.Result == Outcome::HashMismatch;
  return Match;
}

std::string ProfileMatcher::getTrainedVTableName(StringRef Name) {
  auto [Path, Symbol] = splitName(Name);
  if (!Path.empty())
    search();
  if (Path.empty() || !TrainedPath)
    return Name.str();
  return GlobalValue::getGlobalIdentifier(Symbol, GlobalValue::InternalLinkage,
                                          *TrainedPath);
}
