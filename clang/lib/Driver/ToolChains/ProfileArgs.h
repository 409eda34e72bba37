//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_PROFILEARGS_H
#define LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_PROFILEARGS_H

#include "llvm/Option/ArgList.h"
#include <string>

namespace clang::driver {

class ToolChain;

namespace tools {

/// Returns the name pattern of the raw profiles for \p A, an option such as
/// -fprofile-generate=<directory>. A `%` in the directory that the runtime
/// would not honor is an error.
std::string getRawProfilePattern(const ToolChain &TC,
                                 const llvm::opt::ArgList &Args,
                                 const llvm::opt::Arg &A);

} // namespace tools
} // namespace clang::driver

#endif // LLVM_CLANG_LIB_DRIVER_TOOLCHAINS_PROFILEARGS_H
