//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BuildOutcomes.h"
#include "llvm/Remarks/Remark.h"
#include "llvm/Remarks/RemarkParser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

/// Clang writes x.opt.yaml. LTO adds such as x-opt.ld.yaml.thin.1.yaml.
static bool isRecordFile(StringRef Path) {
  StringRef Extension = sys::path::extension(Path);
  StringRef Name = sys::path::filename(Path);
  return (Name.contains(".opt.") || Name.contains("-opt.")) &&
         (Extension == ".yaml" || Extension == ".bitstream");
}

/// Returns the YAML documents that mention profile use. They are about one in a
/// hundred, and parsing is nearly all of the time.
static std::string selectDocuments(StringRef Text) {
  std::string Selected;
  for (size_t At; (At = Text.find(pgo_use::RemarkPass)) != StringRef::npos;) {
    constexpr StringLiteral Separator = "\n--- ";
    size_t Begin = Text.take_front(At).rfind(Separator);
    size_t End = Text.find(Separator, At);
    Selected += Text.slice(Begin == StringRef::npos ? 0 : Begin, End);
    Selected += '\n';
    Text = Text.substr(End);
  }
  return Selected;
}

Error BuildOutcomes::addRemark(const remarks::Remark &Remark) {
  const auto *Name = find(pgo_use::OutcomeNames, Remark.RemarkName);
  if (Remark.PassName != pgo_use::RemarkPass ||
      Name == std::end(pgo_use::OutcomeNames))
    return Error::success();
  ++NumFunctions;
  auto Result = pgo_use::Outcome(Name - pgo_use::OutcomeNames);
  std::optional<uint64_t> NameMD5;
  for (const remarks::Argument &Arg : Remark.Args) {
    if (Arg.Key == pgo_use::NameMD5Key)
      NameMD5 = Arg.getValAsInt<uint64_t>();
    if (Arg.Key != pgo_use::HashKey)
      continue;
    std::optional<uint64_t> Hash = Arg.getValAsInt<uint64_t>();
    if (!NameMD5 || !Hash)
      return createStringError("malformed remark for '" + Remark.FunctionName +
                               "'");
    pgo_use::Outcome &Best =
        Outcomes.try_emplace({*NameMD5, *Hash}, Result).first->second;
    Best = std::min(Best, Result);
  }
  return Error::success();
}

Error BuildOutcomes::addRemarks(StringRef Contents) {
  Contents.consume_front("\xef\xbb\xbf");
  Contents = Contents.ltrim();
  if (Contents.empty())
    return Error::success();
  std::optional<remarks::Format> Format =
      expectedToOptional(remarks::magicToFormat(Contents));
  if (!Format)
    return createStringError("not a file of optimization remarks");

  std::string Selected;
  if (Format == remarks::Format::YAML) {
    if (!Contents.rtrim().ends_with("\n..."))
      return createStringError("truncated in the middle of a remark");
    Contents = Selected = selectDocuments(Contents);
    if (Contents.empty())
      return Error::success();
  }

  std::unique_ptr<remarks::RemarkParser> Parser;
  if (Error E = remarks::createRemarkParser(*Format, Contents).moveInto(Parser))
    return E;
  while (true) {
    Expected<std::unique_ptr<remarks::Remark>> Remark = Parser->next();
    if (!Remark)
      return handleErrors(Remark.takeError(),
                          [](const remarks::EndOfFileError &) {});
    if (Error E = addRemark(**Remark))
      return E;
  }
}

Error BuildOutcomes::addFile(StringRef Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer =
      MemoryBuffer::getFileOrSTDIN(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  if (Error E = addRemarks((*Buffer)->getBuffer()))
    return createFileError(Path, std::move(E));
  return Error::success();
}

Error BuildOutcomes::addPath(StringRef Path) {
  if (!sys::fs::is_directory(Path))
    return addFile(Path);
  std::error_code EC;
  for (sys::fs::recursive_directory_iterator
           It(Path, EC, /*follow_symlinks=*/false),
       End;
       It != End && !EC; It.increment(EC))
    if (isRecordFile(It->path()) && !sys::fs::is_directory(It->path()))
      if (Error E = addFile(It->path()))
        return E;
  return EC ? createFileError(Path, EC) : Error::success();
}

std::optional<pgo_use::Outcome>
BuildOutcomes::lookup(const NamedInstrProfRecord &Record) const {
  auto It = Outcomes.find({MD5Hash(Record.Name), Record.Hash});
  return It == Outcomes.end() ? std::nullopt : std::optional(It->second);
}
