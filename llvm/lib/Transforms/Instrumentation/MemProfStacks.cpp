//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MemProfStacks.h"
#include "llvm/ProfileData/MemProfCommon.h"

using namespace llvm;
using namespace memprof;

uint64_t memprof::computeStackId(GlobalValue::GUID Function,
                                 uint32_t LineOffset, uint32_t Column) {
  return computeFullStackId(Frame(Function, LineOffset, Column, false));
}

static AllocationType getType(const PortableMemInfoBlock &Info) {
  return getAllocType(Info.getTotalLifetimeAccessDensity(),
                      Info.getAllocCount(), Info.getTotalLifetime());
}

AllocationType AllocContext::getType() const { return ::getType(Site->Info); }

void MemProfStacks::fail(Error E) {
  if (FirstError)
    consumeError(std::move(E));
  else
    FirstError = std::move(E);
}

CallStackCursor MemProfStacks::walk(CallStackId Id) {
  Expected<CallStackCursor> Stack = Reader.getCallStack(Id);
  if (Stack)
    return *Stack;
  fail(Stack.takeError());
  return CallStackCursor("", 1, /*IsTree=*/true);
}

const MemProfStacks::KnownFrame &MemProfStacks::getFrame(FrameId Id) {
  auto [It, IsNew] = Frames.try_emplace(Id);
  auto &[F, StackId] = It->second;
  if (!IsNew)
    return It->second;

  if (Error E = Reader.getFrame(Id).moveInto(F))
    fail(std::move(E));
  if (auto Map = UndriftMaps.find(F.Function); Map != UndriftMaps.end())
    if (auto Moved = Map->second.find(LineLocation(F.LineOffset, F.Column));
        Moved != Map->second.end()) {
      F.LineOffset = Moved->second.LineOffset;
      F.Column = Moved->second.Column;
    }
  StackId = computeStackId(F.Function, F.LineOffset, F.Column);
  return It->second;
}

std::vector<Frame> MemProfStacks::getFrames(CallStackId Id) {
  CallStackCursor Stack = walk(Id);
  std::vector<Frame> Result(Stack.size());
  for (Frame &F : Result)
    F = getFrame(Stack.next()).F;
  return Result;
}

AllocContext MemProfStacks::getContext(const IndexedAllocationInfo *Site,
                                       size_t MaxFrames) {
  CallStackCursor Stack = walk(Site->CSId);
  AllocContext Context = {Site, {}};
  Context.StackIds.resize(std::min<size_t>(Stack.size(), MaxFrames));
  for (uint64_t &Id : Context.StackIds)
    Id = getFrame(Stack.next()).StackId;
  return Context;
}

std::vector<AllocContext> MemProfStacks::getWholeContexts(Sites All) {
  std::vector<AllocContext> Result;
  for (const IndexedAllocationInfo *Site : All)
    Result.push_back(getContext(Site, SIZE_MAX));
  return Result;
}

std::vector<AllocContext>
MemProfStacks::getTrimmedContexts(Sites All, ArrayRef<uint64_t> Prefix) {
  struct Walker {
    const IndexedAllocationInfo *Site;
    CallStackCursor Rest;
    AllocationType Type;
    uint64_t LastStackId = 0;
  };
  std::vector<Walker> Walkers;
  Walkers.reserve(All.size());
  for (const IndexedAllocationInfo *Site : All) {
    CallStackCursor Stack = walk(Site->CSId);
    if (Stack.size() >= Prefix.size() && all_of(Prefix, [&](uint64_t Id) {
          return getFrame(Stack.next()).StackId == Id;
        }))
      Walkers.push_back({Site, Stack, getType(Site->Info)});
  }

  // A group is the contexts that agree in their first frames. Split it by the
  // next frame for as long as its types differ.
  std::vector<AllocContext> Result;
  SmallVector<std::pair<MutableArrayRef<Walker>, size_t>> Groups;
  if (!Walkers.empty())
    Groups.emplace_back(Walkers, Prefix.size());
  while (!Groups.empty()) {
    auto [Group, Depth] = Groups.pop_back_val();
    if (all_equal(map_range(Group, [](const Walker &W) { return W.Type; }))) {
      Result.push_back(getContext(Group.front().Site, Depth));
      continue;
    }
    Walker *Longer =
        std::stable_partition(Group.begin(), Group.end(),
                              [](const Walker &W) { return W.Rest.empty(); });
    for (const Walker &W : make_range(Group.begin(), Longer))
      Result.push_back(getContext(W.Site, Depth));
    Group = Group.drop_front(Longer - Group.begin());
    for (Walker &W : Group)
      W.LastStackId = getFrame(W.Rest.next()).StackId;
    stable_sort(Group, [](const Walker &A, const Walker &B) {
      return A.LastStackId < B.LastStackId;
    });
    while (!Group.empty()) {
      uint64_t Id = Group.front().LastStackId;
      MutableArrayRef<Walker> Part = Group.take_while(
          [&](const Walker &W) { return W.LastStackId == Id; });
      Groups.emplace_back(Part, Depth + 1);
      Group = Group.drop_front(Part.size());
    }
  }
  return Result;
}
