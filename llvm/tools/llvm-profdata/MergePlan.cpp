//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MergePlan.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/ProfileData/InstrProfMerger.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <array>
#include <map>
#include <optional>

using namespace llvm;

/// The profiles of one program are divided among threads only if each gets
/// this many.
static constexpr size_t MinRunsPerThread = 512;

/// What a program's first run costs, in further runs. Measured on programs of
/// 1,000 to 150,000 functions.
static constexpr size_t FirstRunCost = 50;

/// Equal for all runs of a program, and likely to differ between programs.
using ProgramKey = std::array<uint64_t, 3>;

namespace {
struct FileInfo {
  /// Set if the file has records.
  std::optional<InstrProfKind> CounterKind;
  /// Set for a raw or indexed profile.
  std::optional<ProgramKey> Program;
};
} // namespace

/// Errors are left for whoever reads all of the file.
static FileInfo readHeader(StringRef File) {
  // The start of the header, which all raw formats have.
  constexpr size_t Size = offsetof(RawInstrProf::Header, NumBitmapBytes);
  // A pipe can be read only once.
  if (File == "-" || !sys::fs::is_regular_file(File))
    return {};
  auto Buffer = MemoryBuffer::getFileSlice(File, Size, 0);
  if (!Buffer)
    return {};

  if (RawInstrProfReader64::hasFormat(**Buffer) ||
      RawInstrProfReader32::hasFormat(**Buffer)) {
    using RawInstrProf::Header;
    auto Read = [&](size_t Offset) {
      return support::endian::read64((*Buffer)->getBufferStart() + Offset,
                                     endianness::native);
    };
    uint64_t Magic = Read(offsetof(Header, Magic));
    uint64_t Version = Read(offsetof(Header, Version));
    uint64_t NumCounters = Read(offsetof(Header, NumCounters));
    bool IsSwapped = Magic != RawInstrProf::getMagic<uint64_t>() &&
                     Magic != RawInstrProf::getMagic<uint32_t>();
    FileInfo Info;
    Info.Program = {Version, Read(offsetof(Header, NumData)), NumCounters};
    if (NumCounters)
      Info.CounterKind = InstrProfMerger::getCounterKind(
          getProfileKindFromVersion(IsSwapped ? byteswap(Version) : Version));
    return Info;
  }

  auto Reader = expectedToOptional(
      InstrProfReader::create(File, *vfs::getRealFileSystem()));
  if (!Reader || (*Reader)->begin() == (*Reader)->end())
    return {};
  FileInfo Info;
  Info.CounterKind =
      InstrProfMerger::getCounterKind((*Reader)->getProfileKind());
  if (IndexedInstrProfReader::hasFormat(**Buffer))
    Info.Program = {
        (*Reader)->getVersion(),
        static_cast<IndexedInstrProfReader &>(**Reader).getTable().size(), 0};
  return Info;
}

static bool isReadable(StringRef File) {
  auto Reader = expectedToOptional(
      InstrProfReader::create(File, *vfs::getRealFileSystem()));
  if (!Reader)
    return false;
  for (auto It = (*Reader)->begin(); It != (*Reader)->end();)
    ++It;
  return !(*Reader)->hasError();
}

/// A kind of which no file can be read loses to any other.
static std::optional<InstrProfKind>
findCommonestKind(ArrayRef<StringRef> Files, ArrayRef<FileInfo> Infos) {
  MapVector<InstrProfKind, std::vector<StringRef>> Votes;
  for (auto [File, Info] : zip_equal(Files, Infos))
    if (Info.CounterKind)
      Votes[*Info.CounterKind].push_back(File);

  std::optional<InstrProfKind> Best;
  std::pair<bool, size_t> BestScore;
  for (auto &[Kind, Voters] : Votes) {
    std::pair Score(Votes.size() == 1 || any_of(Voters, isReadable),
                    Voters.size());
    if (Score > BestScore)
      std::tie(Best, BestScore) = std::tie(Kind, Score);
  }
  return Best;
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

MergePlan llvm::planMerge(ArrayRef<StringRef> Files, unsigned MaxThreads) {
  assert(!Files.empty() && MaxThreads && "nothing to plan");
  if (Files.size() == 1)
    return {{{{0, /*MayRecur=*/false}}}, std::nullopt};

  size_t NumThreads = std::min<size_t>(MaxThreads, Files.size());
  auto Infos = map_to_vector(Files, readHeader);
  MergePlan Plan = {decltype(Plan.Threads)(NumThreads),
                    findCommonestKind(Files, Infos)};
  std::vector<size_t> Load(NumThreads);
  for (ArrayRef<size_t> Runs : groupByProgram(Infos)) {
    size_t Shares =
        std::clamp<size_t>(Runs.size() / MinRunsPerThread, 1, NumThreads);
    for (; Shares; --Shares) {
      ArrayRef<size_t> Share = Runs.take_front(Runs.size() / Shares);
      Runs = Runs.drop_front(Share.size());
      size_t Thread = min_element(Load) - Load.begin();
      Load[Thread] += FirstRunCost + Share.size();
      for (size_t Input : Share)
        Plan.Threads[Thread].push_back({Input, Input != Share.back()});
    }
  }
  erase_if(Plan.Threads, [](const auto &Steps) { return Steps.empty(); });
  return Plan;
}
