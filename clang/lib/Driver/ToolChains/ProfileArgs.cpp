//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ProfileArgs.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace clang::driver;
using namespace llvm::opt;

/// Returns true if a `%c` of the user's own would take effect. The one that
/// -fprofile-continuous adds would make it a second one.
static bool canAskForContinuousMode(const ToolChain &TC, const ArgList &Args) {
  if (Args.hasArg(options::OPT_fprofile_continuous))
    return false;
  return TC.getTriple().isOSBinFormatMachO() || TC.getTriple().isOSFuchsia() ||
         llvm::any_of(Args.filtered(options::OPT_mllvm), [](const Arg *A) {
           return StringRef(A->getValue())
               .contains("runtime-counter-relocation");
         });
}

std::string tools::getRawProfilePattern(const ToolChain &TC,
                                        const ArgList &Args, const Arg &A) {
  StringRef Directory = A.getValue();
  bool MayBeContinuous = canAskForContinuousMode(TC, Args);
  bool Merges = false;
  for (size_t At = Directory.find('%'); At != StringRef::npos;
       At = Directory.find('%', At + 1)) {
    size_t Digits = Directory.substr(At + 1).take_while(llvm::isDigit).size();
    StringRef Specifier = Directory.substr(At, Digits + 2);
    if (Specifier.ends_with("m") && !Merges)
      Merges = true;
    else if (Specifier == "%c" && MayBeContinuous)
      MayBeContinuous = false;
    else if (!llvm::is_contained({"%p", "%h", "%t", "%b"}, Specifier))
      TC.getDriver().Diag(diag::err_drv_invalid_value_with_suggestion)
          << A.getAsString(Args) << Specifier
          << "%p, %h, %t, %b, a single %m or %<N>m";
  }

  // The runtime takes only one %m.
  SmallString<128> Path(Directory);
  llvm::sys::path::append(Path,
                          Merges ? "default.profraw" : "default_%m.profraw");
  return std::string(Path);
}
