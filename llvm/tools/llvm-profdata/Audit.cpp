//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Audit.h"
#include "BuildOutcomes.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include <cmath>

using namespace llvm;
using pgo_use::Outcome;

cl::SubCommand llvm::AuditSubcommand(
    "audit",
    "Reads the optimization records of a build, and shows how much of a "
    "profile it has used. See detailed documentation in "
    "https://llvm.org/docs/CommandGuide/llvm-profdata.html#profdata-audit");

static cl::opt<std::string> ProfilePath(cl::Positional, cl::Required,
                                        cl::desc("<profile>"),
                                        cl::sub(AuditSubcommand));
static cl::list<std::string>
    RecordPaths(cl::Positional, cl::OneOrMore,
                cl::desc("<optimization records or directories>"),
                cl::sub(AuditSubcommand));
static cl::opt<std::string> OutputPath("output", cl::value_desc("output"),
                                       cl::init("-"), cl::desc("Output file"),
                                       cl::sub(AuditSubcommand));
static cl::alias OutputPathA("o", cl::desc("Alias for --output"),
                             cl::aliasopt(OutputPath));
static cl::opt<bool> AsJSON("json", cl::desc("Write the report as JSON"),
                            cl::sub(AuditSubcommand));
static cl::opt<double>
    FailUnder("fail-under", cl::value_desc("percent"),
              cl::desc("Fail if a smaller share of the counts is applied"),
              cl::sub(AuditSubcommand));
static cl::opt<unsigned> NumLosses("topn", cl::init(10),
                                   cl::desc("The number of losses to list"),
                                   cl::sub(AuditSubcommand));

namespace {

struct Share {
  uint64_t Counts = 0;
  /// Only those that have counts.
  uint64_t Functions = 0;

  void add(uint64_t FunctionCounts) {
    Counts = SaturatingAdd(Counts, FunctionCounts);
    ++Functions;
  }
};

struct Loss {
  uint64_t Counts;
  std::string Name;
  StringRef Cause;
};

struct Audit {
  Share Total, Applied, Recovered, Discarded, Unseen;
  std::map<Outcome, Share> Causes;
  /// The hottest first.
  std::vector<Loss> Losses;

  /// This is 100 only if no count is missing.
  double getPercent(uint64_t Counts) const {
    if (Counts == Total.Counts)
      return Counts ? 100 : 0;
    return std::min(100.0 * Counts / Total.Counts, std::nextafter(100.0, 0.0));
  }

  std::string formatPercent(uint64_t Counts) const {
    double Percent = getPercent(Counts);
    return formatv("{0:F2}%", Percent < 100 ? std::min(Percent, 99.99) : 100);
  }
};

} // namespace

static Expected<Audit> audit(InstrProfReader &Reader,
                             const BuildOutcomes &Build) {
  Audit Result;
  uint64_t NumSeen = 0;
  for (const NamedInstrProfRecord &Record : Reader) {
    std::optional<Outcome> Fate = Build.lookup(Record);
    NumSeen += Fate.has_value();
    uint64_t Counts = pgo_use::getTotalCount(Record);
    if (!Counts)
      continue;
    Result.Total.add(Counts);
    if (Fate == Outcome::Applied || Fate == Outcome::Recovered) {
      (Fate == Outcome::Applied ? Result.Applied : Result.Recovered)
          .add(Counts);
      continue;
    }
    (Fate ? Result.Discarded : Result.Unseen).add(Counts);
    if (Fate)
      Result.Causes[*Fate].add(Counts);
    Result.Losses.push_back(
        {Counts, Record.Name.str(), Fate ? getName(*Fate) : "NeverSeen"});
  }
  if (Reader.hasError())
    return createFileError(ProfilePath, Reader.getError());
  if (NumSeen < Build.getNumRecords())
    WithColor::warning() << ProfilePath << ": "
                         << Build.getNumRecords() - NumSeen
                         << " of the records that the build has read are not "
                            "in this profile\n";

  sort(Result.Losses, [](const Loss &A, const Loss &B) {
    return std::tie(B.Counts, A.Name, A.Cause) <
           std::tie(A.Counts, B.Name, B.Cause);
  });
  Result.Losses.resize(std::min<size_t>(Result.Losses.size(), NumLosses));
  return Result;
}

static std::string getReadableName(StringRef Name) {
  size_t Symbol = Name.rfind(GlobalIdentifierDelimiter) + 1;
  return Name.take_front(Symbol).str() + demangle(Name.drop_front(Symbol));
}

static void writeText(const Audit &A, raw_ostream &OS) {
  static constexpr char Row[] = "{0,-24}{1,8} {2,16} {3,10}\n";
  auto WriteShare = [&](const Twine &Title, const Share &S) {
    OS << formatv(Row, Title.str(), A.formatPercent(S.Counts), S.Counts,
                  S.Functions);
  };
  OS << formatv(Row, "", "Share", "Counts", "Functions");
  WriteShare("Applied", A.Applied);
  if (A.Recovered.Functions)
    WriteShare("Recovered", A.Recovered);
  WriteShare("Discarded", A.Discarded);
  for (const auto &[Cause, S] : A.Causes)
    WriteShare("  " + getName(Cause), S);
  WriteShare("Never seen in the build", A.Unseen);

  if (!A.Losses.empty())
    OS << "\nHottest losses:\n";
  for (const Loss &L : A.Losses)
    OS << formatv("  {0,-22}{1,8} {2,16}  {3}\n", L.Cause,
                  A.formatPercent(L.Counts), L.Counts, getReadableName(L.Name));
}

static void writeJSON(const Audit &A, raw_ostream &OS) {
  auto ToJSON = [&](const Share &S) {
    return json::Object{{"counts", S.Counts},
                        {"functions", S.Functions},
                        {"percent", A.getPercent(S.Counts)}};
  };
  json::Object Causes;
  for (const auto &[Cause, S] : A.Causes)
    Causes[getName(Cause)] = ToJSON(S);
  json::Object Discarded = ToJSON(A.Discarded);
  Discarded["causes"] = std::move(Causes);

  auto ToText = [](const std::string &S) {
    return json::isUTF8(S) ? S : json::fixUTF8(S);
  };
  json::Array Losses;
  for (const Loss &L : A.Losses)
    Losses.push_back(
        json::Object{{"name", ToText(L.Name)},
                     {"demangled", ToText(getReadableName(L.Name))},
                     {"cause", L.Cause},
                     {"counts", L.Counts},
                     {"percent", A.getPercent(L.Counts)}});
  OS << formatv("{0:2}\n",
                json::Value(json::Object{{"total", ToJSON(A.Total)},
                                         {"applied", ToJSON(A.Applied)},
                                         {"recovered", ToJSON(A.Recovered)},
                                         {"discarded", std::move(Discarded)},
                                         {"never_seen", ToJSON(A.Unseen)},
                                         {"losses", std::move(Losses)}}));
}

Error llvm::runAudit() {
  if (!(FailUnder >= 0 && FailUnder <= 100))
    return createStringError("--fail-under must be from 0 to 100");
  std::unique_ptr<InstrProfReader> Reader;
  if (Error E = InstrProfReader::create(ProfilePath, *vfs::getRealFileSystem())
                    .moveInto(Reader))
    return createFileError(ProfilePath, std::move(E));
  if (!Reader->isIRLevelProfile())
    return createFileError(ProfilePath,
                           createStringError("not an IR-level profile, as "
                                             "-fprofile-generate makes"));

  BuildOutcomes Build;
  for (StringRef Path : RecordPaths)
    if (Error E = Build.addPath(Path))
      return E;
  if (!Build.getNumFunctions())
    return createStringError(
        "no remarks of profile use in '" + join(RecordPaths, "', '") +
        "': compile with -fprofile-use and -fsave-optimization-record");

  Expected<Audit> Result = audit(*Reader, Build);
  if (!Result)
    return Result.takeError();
  std::error_code EC;
  raw_fd_ostream OS(OutputPath, EC, sys::fs::OF_TextWithCRLF);
  if (EC)
    return createFileError(OutputPath, EC);
  (AsJSON ? writeJSON : writeText)(*Result, OS);
  OS.flush();
  if (Result->getPercent(Result->Applied.Counts) < FailUnder)
    return createStringError(
        formatv("{0}: {1} of the counts are applied, which is under {2}%",
                ProfilePath.getValue(),
                Result->formatPercent(Result->Applied.Counts),
                format("%g", FailUnder.getValue()))
            .str());
  return Error::success();
}
