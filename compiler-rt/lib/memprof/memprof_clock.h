//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file gives allocations and deallocations their times.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_MEMPROF_MEMPROF_CLOCK_H
#define LLVM_COMPILER_RT_LIB_MEMPROF_MEMPROF_CLOCK_H

#include "memprof_internal.h"

#include <time.h>

namespace __memprof {

/// Returns the milliseconds since the runtime started.
///
/// Asking the system takes as long as the rest of an allocation, so a thread
/// does so only once in some tens of microseconds. A coarse clock would be as
/// fast, but can be several milliseconds behind.
inline u32 getTimestamp() {
  // clock_gettime will segfault if called from dl_init. Such an allocation is
  // treated as made when the runtime started.
  if (!memprof_timestamp_inited)
    return 0;

  constexpr u64 MaxAgeInCycles = 1 << 15;
  static THREADLOCAL u64 LastCycle;
  static THREADLOCAL u32 LastTime;
  u64 Cycle = __builtin_ia32_rdtsc();
  if (Cycle - LastCycle > MaxAgeInCycles) {
    timespec Now;
    clock_gettime(CLOCK_REALTIME, &Now);
    LastTime =
        (Now.tv_sec - memprof_init_timestamp_s) * 1000 + Now.tv_nsec / 1000000;
    LastCycle = Cycle;
  }
  return LastTime;
}

/// Likewise, but never before \p Start, which another thread may have read.
inline u32 getTimestampAfter(u32 Start) {
  u32 Now = getTimestamp();
  return static_cast<s32>(Now - Start) < 0 ? Start : Now;
}

} // namespace __memprof

#endif // LLVM_COMPILER_RT_LIB_MEMPROF_MEMPROF_CLOCK_H
