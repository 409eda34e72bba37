//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/ProfiledBinaries.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace memprof;

static symbolize::LLVMSymbolizer::Options getOptions() {
  symbolize::LLVMSymbolizer::Options Options;
  // Profiles need the lines at which functions start, and columns.
  Options.DisableGsym = true;
  return Options;
}

ProfiledBinaries::ProfiledBinaries(ArrayRef<std::string> Paths,
                                   const object::BuildIDFetcher *Fetcher)
    : Paths(Paths), Fetcher(Fetcher), Symbolizer(getOptions()) {
  erase(this->Paths, "");
}

ProfiledBinaries::~ProfiledBinaries() = default;

Error ProfiledBinaries::open(StringRef Path) {
  object::OwningBinary<object::Binary> File;
  if (Error E = object::createBinary(Path).moveInto(File))
    return createFileError(Path, std::move(E));
  const auto *Object = dyn_cast<object::ELFObjectFileBase>(File.getBinary());
  if (!Object)
    return createStringError("Not an ELF file: " + Path);
  object::BuildIDRef Id = object::getBuildID(Object);
  if (Id.empty())
    return createStringError("No build id found in binary " + Path);
  Binary &Known = Binaries[toStringRef(Id)];
  if (!Known.HasDebugInfo)
    Known = {Path.str(), Object->hasDebugInfo(), std::nullopt};
  return Error::success();
}

Error ProfiledBinaries::openPaths() {
  for (; NumOpened != Paths.size(); ++NumOpened)
    if (Error E = open(Paths[NumOpened]))
      return E;
  return Error::success();
}

Expected<symbolize::SymbolizableModule *>
ProfiledBinaries::find(ArrayRef<uint8_t> Id) {
  if (Error E = openPaths())
    return E;

  Binary &B = Binaries[toStringRef(Id)];
  if (B.Module)
    return *B.Module;
  if (Fetcher && !B.HasDebugInfo && Id.size() >= 2)
    if (std::optional<std::string> Path = Fetcher->fetch(Id))
      if (Error E = open(*Path))
        return E;
  // The symbolizer follows a stripped binary's link to its debug file.
  B.Module = nullptr;
  if (!B.Path.empty())
    if (Error E = Symbolizer.getOrCreateModuleInfo(B.Path).moveInto(*B.Module))
      return createFileError(B.Path, std::move(E));
  return *B.Module;
}

Error ProfiledBinaries::checkMatch(ArrayRef<RawMemProfRun> Runs) {
  for (const RawMemProfRun &Run : Runs) {
    bool IsMatched = false;
    // The executable comes first.
    SetVector<ArrayRef<uint8_t>> Ids;
    for (const SegmentEntry &Segment : Run.Segments) {
      Expected<symbolize::SymbolizableModule *> Module =
          find(getBuildId(Segment));
      if (!Module)
        return Module.takeError();
      IsMatched |= *Module != nullptr;
      Ids.insert(getBuildId(Segment));
    }
    if (IsMatched)
      continue;

    std::string Message =
        Paths.empty() ? "Path to profiled binary is empty"
                      : "No matching executable segments found in binary " +
                            join(Paths, ", ");
    Message += ", expected binary with one of the following build ids:\n";
    for (ArrayRef<uint8_t> Id : Ids)
      Message += "\n BuildId: " + getBuildIdString(Id);
    return createStringError(Message);
  }
  return Error::success();
}

std::string ProfiledBinaries::describe(ArrayRef<uint8_t> Id) const {
  std::string Path = Binaries.lookup(toStringRef(Id)).Path;
  if (!Path.empty())
    return Path + ", without debug information";
  if (Id.empty())
    return "code without a build ID";
  return "build ID " + getBuildIdString(Id) + ", whose binary is not given";
}
