//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ProfileUpdateArgs.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Options/Options.h"

using namespace clang;
using namespace clang::driver;
using namespace llvm::opt;

/// Returns true if the back end can read the thread pointer, and the runtime
/// has counters for threads.
static bool isSupported(const llvm::Triple &T) {
  return T.isOSLinux() && T.isOSBinFormatELF() && !T.isAndroid() &&
         T.getEnvironment() != llvm::Triple::PAuthTest &&
         (T.isX86() || T.isAArch64() || T.isARM() || T.isThumb() ||
          T.isPPC64() || T.isRISCV64() || T.isSystemZ() || T.isLoongArch64());
}

static bool isHosted(const ArgList &Args) {
  // The Linux kernel is not built with -ffreestanding on every target.
  return !llvm::is_contained(Args.getAllArgValues(options::OPT_D),
                             "__KERNEL__") &&
         Args.hasFlagNoClaim(options::OPT_fhosted, options::OPT_ffreestanding,
                             true) &&
         Args.getLastArgValue(options::OPT_mcmodel_EQ) != "kernel" &&
         !Args.hasArgNoClaim(options::OPT_mkernel, options::OPT_nostdlib,
                             options::OPT_nolibc, options::OPT_noprofilelib);
}

void tools::addProfileUpdateMode(const ToolChain &TC, const ArgList &Args,
                                 ArgStringList &CmdArgs) {
  if (!isSupported(TC.getTriple()) || !isHosted(Args))
    return;
  const Arg *Update = Args.getLastArg(options::OPT_fprofile_update_EQ);
  CmdArgs.push_back("-mllvm");
  if (!Update)
    CmdArgs.push_back("-instrprof-update=thread");
  else if (StringRef(Update->getValue()) == "single")
    CmdArgs.push_back("-instrprof-update=single");
  else
    CmdArgs.push_back("-instrprof-update=atomic");
}
