//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares `llvm-profdata audit`, which tells how much of a profile
/// a build has used.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_LLVM_PROFDATA_AUDIT_H
#define LLVM_TOOLS_LLVM_PROFDATA_AUDIT_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace llvm {

extern cl::SubCommand AuditSubcommand;

/// Also fails, after writing the report, if too little of the profile is used.
Error runAudit();

} // namespace llvm

#endif // LLVM_TOOLS_LLVM_PROFDATA_AUDIT_H
