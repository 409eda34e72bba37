//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file keeps the modules that a profile's addresses can be in.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_COMPILER_RT_LIB_MEMPROF_MEMPROF_MODULES_H
#define LLVM_COMPILER_RT_LIB_MEMPROF_MEMPROF_MODULES_H

#include "memprof_internal.h"

namespace __memprof {

/// Makes the list safe across fork.
void initializeModules();

/// Call this after a library is loaded or unloaded. The addresses of an
/// unloaded one are not used again, so that each still stands for one place.
void updateModules();

/// Adds the modules that have been unloaded. They are never freed.
void appendUnloadedModules(InternalMmapVector<LoadedModule> &Modules);

} // namespace __memprof

#endif // LLVM_COMPILER_RT_LIB_MEMPROF_MEMPROF_MODULES_H
