//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// These tests count allocations by replacing malloc, so they have an
/// executable of their own.
///
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/IndexedMemProfData.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gtest/gtest.h"
#include <cstdlib>

using namespace llvm;
using namespace llvm::memprof;

static constexpr size_t NumSites = 1000;
/// The number of blocks allocated that could hold all of a record's sites.
static size_t NumLargeBlocks = 0;

#if defined(__GLIBC__) && !LLVM_ADDRESS_SANITIZER_BUILD &&                     \
    !LLVM_HWADDRESS_SANITIZER_BUILD && !LLVM_MEMORY_SANITIZER_BUILD &&         \
    !LLVM_THREAD_SANITIZER_BUILD
static constexpr bool CanCount = true;

// SmallVector does not go through operator new.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void *__libc_malloc(size_t Size);
extern "C" void *malloc(size_t Size) noexcept {
  NumLargeBlocks += Size >= NumSites * sizeof(IndexedAllocationInfo);
  return __libc_malloc(Size);
}
#else
static constexpr bool CanCount = false;
#endif

namespace {

TEST(MemProfAllocationsTest, GetMemProfRecordDoesNotCopyTheIndexedRecord) {
  if (!CanCount)
    GTEST_SKIP() << "cannot replace malloc here";

  const GlobalValue::GUID Function = 0x1234;
  for (IndexedVersion Version : {Version2, Version3, Version4}) {
    SCOPED_TRACE(Version);
    IndexedMemProfData Data;
    for (uint32_t Line = 0; Line != NumSites; ++Line) {
      FrameId Leaf = Data.addFrame(Frame(Function, Line, 0, false));
      Data.Records[Function].AllocSites.emplace_back(
          Data.addCallStack(SmallVector<FrameId>{Leaf}), MemInfoBlock());
    }
    InstrProfWriter Writer;
    Writer.setMemProfVersionRequested(Version);
    cantFail(Writer.mergeProfileKind(InstrProfKind::MemProf));
    ASSERT_TRUE(Writer.addMemProfData(std::move(Data), consumeError));
    auto Reader =
        cantFail(IndexedInstrProfReader::create(Writer.writeBuffer()));

    NumLargeBlocks = 0;
    MemProfRecord Record = cantFail(Reader->getMemProfRecord(Function));
    // One for the result, and at most one for the record as it is indexed.
    EXPECT_GE(NumLargeBlocks, 1u);
    EXPECT_LE(NumLargeBlocks, 2u);
    EXPECT_EQ(Record.AllocSites.size(), NumSites);
  }
}

} // namespace
