//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MergePlan.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <array>
#include <map>
#include <optional>

using namespace llvm;

extern cl::SubCommand MergeSubcommand;

static cl::opt<unsigned> MinRunsPerThread(
    "min-runs-per-thread", cl::init(512), cl::Hidden, cl::sub(MergeSubcommand),
    cl::desc("Divide the raw profiles of one program among threads only if "
             "each gets this many"));

/// What a program's first run costs, in further runs. Measured on programs of
/// 1,000 to 150,000 functions.
static constexpr size_t FirstRunCost = 50;

/// Equal for all runs of a program, and likely to differ between programs.
using ProgramKey = std::array<uint64_t, 4>;

namespace {
struct FileInfo {
  /// Files of one family can always be merged, but for text profiles.
  enum { Counts, EntryCoverage, Other } Family = Other;
  /// Set for a raw profile.
  std::optional<ProgramKey> Program;
};
} // namespace

/// Errors are left for whoever reads all of the file.
static FileInfo readHeader(StringRef File) {
  FileInfo Info;
  if (File == "-" || !sys::fs::is_regular_file(File))
    return Info;
  auto Buffer =
      MemoryBuffer::getFileSlice(File, sizeof(RawInstrProf::Header), 0);
  if (!Buffer)
    return Info;
  // A run that was killed leaves an empty file, which is skipped.
  if (uint64_t Size; !sys::fs::file_size(File, Size) && Size == 0)
    return {FileInfo::Counts, ProgramKey()};
  const auto &Header = *reinterpret_cast<const RawInstrProf::Header *>(
      (*Buffer)->getBufferStart());
  if (RawInstrProfReader64::hasFormat(**Buffer) ||
      RawInstrProfReader32::hasFormat(**Buffer))
    Info.Program = {Header.Version, Header.NumData, Header.NumCounters,
                    Header.NamesSize};
  else if (!IndexedInstrProfReader::hasFormat(**Buffer))
    return Info;
  // Both formats have the version in this place, in one byte order or another.
  bool EntryOnly = (Header.Version | byteswap(Header.Version)) &
                   VARIANT_MASK_FUNCTION_ENTRY_ONLY;
  Info.Family = EntryOnly ? FileInfo::EntryCoverage : FileInfo::Counts;
  return Info;
}

/// Returns the indices of each program's files. Any other file stands alone.
static std::vector<std::vector<size_t>>
groupByProgram(ArrayRef<FileInfo> Files) {
  std::vector<std::vector<size_t>> Groups;
  std::map<ProgramKey, size_t> GroupOfProgram;
  for (auto [Index, File] : enumerate(Files)) {
    size_t Group = Groups.size();
    if (File.Program)
      Group = GroupOfProgram.try_emplace(*File.Program, Group).first->second;
    if (Group == Groups.size())
      Groups.emplace_back();
    Groups[Group].push_back(Index);
  }
  return Groups;
}

std::vector<std::vector<MergeStep>> llvm::planMerge(ArrayRef<StringRef> Files,
                                                    unsigned MaxThreads) {
  assert(!Files.empty() && MaxThreads && "nothing to plan");
  size_t NumThreads = std::min<size_t>(MaxThreads, Files.size());
  std::vector<std::vector<MergeStep>> Plan(NumThreads);
  auto Infos = map_to_vector(Files, readHeader);

  // A file that cannot be merged with the others costs only itself if a thread
  // has taken one of those first, but is fatal if it has a thread of its own.
  if (NumThreads > 1 && any_of(Infos, [&](const FileInfo &Info) {
        return Info.Family != Infos.front().Family;
      })) {
    for (size_t Input = 0; Input != Files.size(); ++Input)
      Plan[Input % NumThreads].push_back({Input, /*MayRecur=*/true});
    return Plan;
  }

  std::vector<size_t> Load(NumThreads);
  for (ArrayRef<size_t> Runs : groupByProgram(Infos)) {
    size_t Shares = std::clamp<size_t>(
        Runs.size() / std::max(1U, MinRunsPerThread.getValue()), 1, NumThreads);
    for (; Shares; --Shares) {
      ArrayRef<size_t> Share = Runs.take_front(Runs.size() / Shares);
      Runs = Runs.drop_front(Share.size());
      size_t Thread = min_element(Load) - Load.begin();
      Load[Thread] += FirstRunCost + Share.size();
      for (size_t Input : Share)
        Plan[Thread].push_back({Input, Input != Share.back()});
    }
  }

  erase_if(Plan, [](const auto &Steps) { return Steps.empty(); });
  for (std::vector<MergeStep> &Steps : Plan)
    sort(Steps, [](MergeStep A, MergeStep B) { return A.Input < B.Input; });
  return Plan;
}
