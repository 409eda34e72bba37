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
/// `work` too, often the same one from a header, and their counts would be
/// worse than none. So the file is identified first:
///
/// 1. By its tag.
/// 2. Failing that, by its path. The files that remain are those whose paths
///    end most like this one's, and of those, the ones that have most of its
///    static functions.
/// 3. If not even the file's name agrees, it must have been renamed. That is
///    not believed of a file with another tag, nor if the profile has none of
///    this file's external functions.
///
/// If the hash then fits in several files, none is used.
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
    : M(M), Reader(Reader), IsCS(IsCS), Tags(getFileTags(M)) {}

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
    return is_contained(Tags, CounterLayout::getTag(Record.Hash));
  });
}

/// Chooses among the records of one name, which several files may have had.
ProfileMatch ProfileMatcher::selectFitting(ProfileMatch Named,
                                           FitFn Fit) const {
  if (Named.Result != Outcome::Applied)
    return Named;
  // An edit can change the tag, so another will do if ours is not there.
  bool IsTagPresent = hasOwnTag(Named.Records);
  SmallDenseSet<unsigned> Files;
  ProfileMatch Fitting, Unfit = {Outcome::HashMismatch};
  for (NamedInstrProfRecord &Record : Named.Records) {
    RecordFit How = Fit(Record);
    if (How == RecordFit::Tagged && IsTagPresent && !hasOwnTag(Record))
      continue;
    if (How == RecordFit::Tagged)
      Files.insert(CounterLayout::getTag(Record.Hash));
    (How == RecordFit::None ? Unfit : Fitting)
        .Records.push_back(std::move(Record));
  }
  if (Fitting.Records.empty())
    return Unfit;
  Fitting.Result = Files.size() > 1 ? Outcome::Ambiguous : Outcome::Applied;
  return Fitting;
}

/// Chooses among the likeliest of \p Files.
ProfileMatch ProfileMatcher::selectFile(std::vector<ProfileMatch> Files,
                                        FitFn Fit) const {
  Likeness Best;
  for (const ProfileMatch &File : Files)
    Best = std::max(Best, Paths.lookup(getPath(File)));
  ProfileMatch Fitting, Changed;
  for (ProfileMatch &File : Files) {
    if (Paths.lookup(getPath(File)) != Best)
      continue;
    ProfileMatch Match = selectFitting(std::move(File), Fit);
    if (Match.Result == Outcome::HashMismatch) {
      Changed = std::move(Match);
    } else if (Fitting.Records.empty()) {
      Fitting = std::move(Match);
    } else {
      Fitting.Result = Outcome::Ambiguous;
      move(Match.Records, std::back_inserter(Fitting.Records));
    }
  }
  return Fitting.Records.empty() ? Changed : Fitting;
}

/// Chooses among files that have neither this one's tag nor its path.
ProfileMatch ProfileMatcher::selectByPath(std::vector<ProfileMatch> Files,
                                          FitFn Fit) const {
  erase_if(Files, [&](const ProfileMatch &File) {
    return !getPath(File).empty() && Paths.lookup(getPath(File)) != Likeliest;
  });
  if (Likeliest.first)
    return selectFile(std::move(Files), Fit);

  ProfileMatch Match = selectFile(std::move(Files), [&](const auto &Record) {
    RecordFit How = Fit(Record);
    return How == RecordFit::Tagged && IsTrained ? RecordFit::None : How;
  });
  // One function's name in common is too likely to be chance.
  bool IsChanged = Match.Result == Outcome::HashMismatch;
  if ((!IsTrained && Match.Result != Outcome::Ambiguous) ||
      (IsChanged && (Likeliest.second < 2 ||
                     any_of(
                         Match.Records,
                         [&](auto &R) { return Fit(R) != RecordFit::None; }))))
    return {};
  return Match;
}

void ProfileMatcher::search() {
  if (std::exchange(HasSearched, true))
    return;
  ++NumSearches;
  auto IsExternal = [](const Function &F) { return isOwnExternal(F); };
  IsTrained =
      none_of(M, IsExternal) || any_of(M, [&](const Function &F) {
        return IsExternal(F) && !lookup(getIRPGOFuncName(F)).Records.empty();
      });

  for (const Function &F : M)
    if (isFileLocal(F))
      Namesakes.try_emplace(getPathlessName(F.getName()));
  StringRef OwnPath = M.getSourceFileName();
  IsMalformed = errorToBool(Reader.forEachFunctionName([&](StringRef Name) {
    auto [Path, Symbol] = splitName(Name);
    if (Path.empty() && !isPromotedName(Symbol))
      return;
    auto It = Namesakes.find(getPathlessName(Symbol));
    bool IsShared = It != Namesakes.end();
    if (IsShared)
      It->second.push_back(Name);
    if (!Path.empty() && (IsShared || Path == OwnPath))
      Paths[Path].second += IsShared;
  }));

  for (auto &[Path, Score] : Paths) {
    Score.first = Path == OwnPath ? ~0U : countCommonComponents(Path, OwnPath);
    if (Score >= Likeliest)
      TrainedPath = Score > Likeliest ? std::optional(Path) : std::nullopt;
    Likeliest = std::max(Likeliest, Score);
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
  if (IsMalformed)
    return {Outcome::Malformed};
  std::vector<ProfileMatch> Own, Others;
  for (StringRef Namesake : Namesakes[getPathlessName(F.getName())]) {
    ProfileMatch File = lookup(Namesake);
    if (File.Result == Outcome::Malformed)
      return File;
    if (File.Result == Outcome::Applied)
      (hasOwnTag(File.Records) ? Own : Others).push_back(std::move(File));
  }
  if (Own.empty() && Named.Result == Outcome::Applied)
    return selectFitting(std::move(Named), Fit);
  ProfileMatch Match = Own.empty() ? selectByPath(std::move(Others), Fit)
                                   : selectFile(std::move(Own), Fit);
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
