//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Testing/Support/Error.h"
#include "llvm/Testing/Support/SupportHelpers.h"
#include "gtest/gtest.h"

using namespace llvm;

namespace {

/// Notes how the last file was read.
struct WatchedFileSystem : vfs::ProxyFileSystem {
  struct File : vfs::File {
    std::unique_ptr<vfs::File> Real;
    WatchedFileSystem *FS;

    ErrorOr<vfs::Status> status() override { return Real->status(); }
    std::error_code close() override { return Real->close(); }
    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name,
                                                     int64_t Size,
                                                     bool Terminated,
                                                     bool Volatile) override {
      auto Buffer = Real->getBuffer(Name, Size, Terminated, Volatile);
      FS->Kind = (*Buffer)->getBufferKind();
      return Buffer;
    }
  };

  WatchedFileSystem() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override {
    auto Result = std::make_unique<File>();
    Result->Real = std::move(*ProxyFileSystem::openFileForRead(Path));
    Result->FS = this;
    return Result;
  }

  MemoryBuffer::BufferKind Kind = MemoryBuffer::MemoryBuffer_Malloc;
};

TEST(InstrProfMappingTest, MapsAFileOfWholePages) {
  InstrProfWriter Writer;
  Writer.addRecord({"f", 1, {2}}, consumeError);
  std::string Bytes = Writer.writeBuffer()->getBuffer().str();
  Bytes.resize(1 << 20);
  unittest::TempFile File("pages", "profdata", Bytes, /*Unique=*/true);

  WatchedFileSystem FS;
  EXPECT_THAT_EXPECTED(IndexedInstrProfReader::create(File.path(), FS),
                       Succeeded());
  EXPECT_EQ(FS.Kind, MemoryBuffer::MemoryBuffer_MMap);
}

} // namespace
