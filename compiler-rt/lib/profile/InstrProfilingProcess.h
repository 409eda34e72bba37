//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// What happens to a process as a whole on Linux: modules come and go, and it
/// forks, dumps its counts, replaces itself or ends.
///
/// Each instrumented executable and shared library has its own hidden copy of
/// the runtime. The copies find each other through an ELF note, which unlike a
/// symbol needs no help from the link, and share one list of modules and one
/// lock.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGPROCESS_H
#define LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGPROCESS_H

#include "InstrProfilingSave.h"

/// Makes this module known to the others. May be called again.
void lprofJoinProcess(void);

/// Has this module saved after its last destructor, and whenever another module
/// is. May be called again.
void lprofEnableSaves(void);

/// Called at exit, before the destructors of static objects.
void lprofBeginExit(void);

/// Saves every module. With \p Stop, this one is not saved again until it is
/// reset, and if it is the executable, neither are the others. Returns 0 or -1.
int lprofSaveProcess(int Stop);

/// Saves every module before an exec, or before an _exit that would lose counts
/// that no other process has.
void lprofBeforeExec(void);
void lprofBeforeImmediateExit(void);

/// Has relative names looked up where the process started, or in its current
/// directory.
void lprofUseStartDirectory(void);
void lprofUseCurrentDirectory(void);

/// Keeps other threads from saving. Returns false, without the lock, if this
/// thread has it already, as it may in a signal handler.
int lprofLockProcess(void);
void lprofUnlockProcess(void);

// The following are defined in InstrProfilingFile.c, which knows the name.

/// Saves this module alone. Returns 0 or -1.
int lprofSaveModule(ProfSaveReason Reason);

/// Changes what %p stands for in a child of fork.
void lprofRenameForChild(void);

/// Returns true if the program has given the runtime a stream of its own.
int lprofHasFileObject(void);

#endif // LLVM_COMPILER_RT_LIB_PROFILE_INSTRPROFILINGPROCESS_H
