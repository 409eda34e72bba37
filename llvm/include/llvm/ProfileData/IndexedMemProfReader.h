//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares IndexedMemProfReader, which reads the heap profile in an
/// indexed profile in place.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_PROFILEDATA_INDEXEDMEMPROFREADER_H
#define LLVM_PROFILEDATA_INDEXEDMEMPROFREADER_H

#include "llvm/ProfileData/DataAccessProf.h"
#include "llvm/ProfileData/MemProf.h"
#include "llvm/ProfileData/MemProfSummary.h"
#include "llvm/ProfileData/MemProfYAML.h"
#include "llvm/ProfileData/ProfileTable.h"
#include "llvm/Support/Compiler.h"

namespace llvm {
namespace memprof {

struct IndexedMemProfData;

/// The frames of a stored call stack that are yet to be read, from the leaf.
class CallStackCursor {
public:
  /// No frame has this, nor any greater ID.
  static constexpr FrameId InvalidId = ~FrameId(0) - 2;

  /// \p Bytes starts at the first frame, in a radix tree or a list of IDs.
  CallStackCursor(StringRef Bytes, uint32_t Size, bool IsTree)
      : Bytes(Bytes), Size(Size), IsTree(IsTree) {}

  uint32_t size() const { return Size; }
  bool empty() const { return !Size; }

  /// Returns InvalidId if the stack is damaged.
  FrameId next() {
    using namespace support::endian;
    assert(!empty());
    --Size;
    if (!IsTree) {
      FrameId Id = read64le(Bytes.data());
      Bytes = Bytes.drop_front(sizeof(Id));
      return std::min(Id, InvalidId);
    }
    // See CallStackRadixTreeBuilder for the format.
    int64_t Element = peek();
    if (Element < 0) {
      Bytes = Bytes.substr(-Element * sizeof(LinearFrameId));
      Element = peek();
    }
    Bytes = Bytes.substr(sizeof(LinearFrameId));
    return Element < 0 ? InvalidId : Element;
  }

private:
  int32_t peek() const {
    return Bytes.empty() ? -1 : support::endian::read32le(Bytes.data());
  }

  StringRef Bytes;
  uint32_t Size;
  bool IsTree;
};

/// For each caller, its calls in the order of their locations. An allocation is
/// a call of GUID 0.
using CallEdgeMap = DenseMap<uint64_t, SmallVector<CallEdgeTy, 0>>;

} // namespace memprof

/// Nothing in the file is trusted, and a query checks only what it reads.
class IndexedMemProfReader {
public:
  /// The heap profile is at \p Offset in \p File, which must outlive this.
  LLVM_ABI Error deserialize(StringRef File, uint64_t Offset);

  memprof::IndexedVersion getVersion() const { return Version; }
  const memprof::MemProfSchema &getSchema() const { return Schema; }
  /// These are null if the profile does not have them.
  memprof::MemProfSummary *getSummary() const { return Summary.get(); }
  memprof::DataAccessProfData *getDataAccessProfileData() const {
    return DataAccess.get();
  }

  /// The IDs in the result are for getCallStack, and theirs for getFrame.
  LLVM_ABI Expected<memprof::IndexedMemProfRecord>
  getIndexedRecord(GlobalValue::GUID Function) const;
  /// The result is not empty.
  LLVM_ABI Expected<memprof::CallStackCursor>
  getCallStack(memprof::CallStackId Id) const;
  LLVM_ABI Expected<memprof::Frame> getFrame(memprof::FrameId Id) const;

  /// Returns a function's record with a copy of all its frames.
  LLVM_ABI Expected<memprof::MemProfRecord>
  getMemProfRecord(GlobalValue::GUID Function) const;

  /// Returns the calls that the wanted functions make in any context. The
  /// format has no index of callees, so if the profile has any such function,
  /// this takes one pass over the stored frame IDs. It decodes no other record.
  LLVM_ABI Expected<memprof::CallEdgeMap>
  getCallEdges(function_ref<bool(GlobalValue::GUID)> IsWanted) const;
  /// Likewise for all functions. The result is empty if the profile is damaged.
  LLVM_ABI memprof::CallEdgeMap getMemProfCallerCalleePairs() const;

  /// Returns the entire profile, for writing it as YAML.
  LLVM_ABI Expected<memprof::AllMemProfData> getAllMemProfData() const;
  LLVM_ABI memprof::YamlDataAccessProfData getYamlDataAccesses() const;
  /// Returns the entire heap profile, for merging it.
  LLVM_ABI Expected<memprof::IndexedMemProfData> getIndexedData() const;

private:
  bool hasTree() const { return Version >= memprof::Version3; }
  Expected<memprof::IndexedMemProfRecord> decodeRecord(StringRef Bytes) const;
  Expected<memprof::MemProfRecord>
  expand(const memprof::IndexedMemProfRecord &Record) const;
  Error forEachRecord(
      function_ref<Error(GlobalValue::GUID, memprof::IndexedMemProfRecord)> Fn,
      function_ref<bool(GlobalValue::GUID)> IsWanted = nullptr) const;
  Error forEachFrameId(function_ref<Error(memprof::FrameId)> Fn) const;
  Error forEachCall(
      function_ref<void(memprof::FrameId Caller, memprof::FrameId Callee)> Fn)
      const;

  memprof::IndexedVersion Version = memprof::Version2;
  memprof::MemProfSchema Schema;
  std::unique_ptr<memprof::MemProfSummary> Summary;
  std::unique_ptr<memprof::DataAccessProfData> DataAccess;
  std::optional<ProfileTable> Records;
  /// In version 2.
  ProfileTable FrameTable, CallStackTable;
  /// In later versions.
  StringRef FrameArray, Tree;
};

} // namespace llvm

#endif // LLVM_PROFILEDATA_INDEXEDMEMPROFREADER_H
