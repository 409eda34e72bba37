//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "memprof_modules.h"
#include "sanitizer_common/sanitizer_mutex.h"
#include "sanitizer_common/sanitizer_posix.h"

#include <pthread.h>
#include <sys/mman.h>

using namespace __memprof;

static StaticSpinMutex ModulesMutex;
static InternalMmapVectorNoCtor<LoadedModule> Loaded, Unloaded;

/// Fails if something else has the module's addresses.
static bool reserveAddresses(const LoadedModule &Module) {
  uptr Begin = Module.max_address();
  for (const LoadedModule::AddressRange &Range : Module.ranges())
    Begin = Min(Begin, Range.beg);
  Begin = RoundDownTo(Begin, GetPageSizeCached());
  uptr Size = Module.max_address() - Begin;
  uptr Result = internal_mmap(reinterpret_cast<void *>(Begin), Size, PROT_NONE,
                              MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  if (Result != Begin && !internal_iserror(Result))
    internal_munmap(reinterpret_cast<void *>(Result), Size);
  return Result == Begin;
}

static void lock() SANITIZER_NO_THREAD_SAFETY_ANALYSIS { ModulesMutex.Lock(); }

static void unlock() SANITIZER_NO_THREAD_SAFETY_ANALYSIS {
  ModulesMutex.Unlock();
}

void __memprof::initializeModules() { pthread_atfork(lock, unlock, unlock); }

void __memprof::updateModules() {
  // Listing takes the loader's lock, so it must not happen under ours. A list
  // that was started later has seen whatever made this call necessary.
  static atomic_uint64_t NumStarted;
  static u64 LastApplied;
  u64 Number = atomic_fetch_add(&NumStarted, 1, memory_order_seq_cst);
  ListOfModules Current;
  Current.init();
  SpinMutexLock Lock(&ModulesMutex);
  if (Number < LastApplied)
    return;
  LastApplied = Number;
  for (LoadedModule &Module : Loaded) {
    bool IsLoaded = false;
    for (const LoadedModule &Other : Current)
      IsLoaded |= Other.base_address() == Module.base_address();
    if (!IsLoaded && reserveAddresses(Module))
      Unloaded.push_back(Module);
    else
      Module.clear();
  }
  Loaded.clear();
  // A copy takes over the name and the ranges.
  for (LoadedModule &Module : Current) {
    Loaded.push_back(Module);
    Module = LoadedModule();
  }
}

void __memprof::appendUnloadedModules(
    InternalMmapVector<LoadedModule> &Modules) {
  SpinMutexLock Lock(&ModulesMutex);
  for (const LoadedModule &Module : Unloaded)
    Modules.push_back(Module);
}
