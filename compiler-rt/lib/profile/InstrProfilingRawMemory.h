//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Memory for the paths that instrumented code calls. They bypass the functions
/// of the C library, which the program may have replaced by instrumented ones.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGRAWMEMORY_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGRAWMEMORY_H

#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Returns zeros, or null with errno set.
static inline void *lprofMapRaw(size_t Size) {
  const long Access = PROT_READ | PROT_WRITE;
  const long Flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
#if defined(__s390__)
  const long Arguments[] = {0, (long)Size, Access, Flags, -1, 0};
  long Address = syscall(SYS_mmap, Arguments);
#elif defined(SYS_mmap2)
  long Address = syscall(SYS_mmap2, 0L, Size, Access, Flags, -1L, 0L);
#else
  long Address = syscall(SYS_mmap, 0L, Size, Access, Flags, -1L, 0L);
#endif
  if (Address == -1)
    return NULL;
  // One increment would take a whole huge page.
  syscall(SYS_madvise, Address, Size, (long)MADV_NOHUGEPAGE);
  return (void *)Address;
}

static inline void lprofUnmapRaw(void *Address, size_t Size) {
  syscall(SYS_munmap, Address, Size);
}

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGRAWMEMORY_H
