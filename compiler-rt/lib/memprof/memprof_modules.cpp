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

void __memprof::updateModules() {
  ListOfModules Current;
  Current.init();
  SpinMutexLock Lock(&ModulesMutex);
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
