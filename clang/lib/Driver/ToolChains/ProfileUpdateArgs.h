//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_PROFILEUPDATEARGS_H
#define LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_PROFILEUPDATEARGS_H

#include "llvm/Option/ArgList.h"

namespace clang::driver {

class ToolChain;

namespace tools {

/// Chooses how an instrumented compile updates its counts: per thread, unless
/// -fprofile-update says otherwise or the program may lack a thread library.
void addProfileUpdateMode(const ToolChain &TC, const llvm::opt::ArgList &Args,
                          llvm::opt::ArgStringList &CmdArgs);

} // namespace tools
} // namespace clang::driver

#endif // LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_PROFILEUPDATEARGS_H
