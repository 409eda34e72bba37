//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file puts the warnings about IR-level profiles in the groups that those
/// about front-end profiles have.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_CLANG_LIB_CODEGEN_PROFILEUSEWARNINGS_H
#define LLVM_CLANG_LIB_CODEGEN_PROFILEUSEWARNINGS_H

#include "llvm/Transforms/Instrumentation/ProfileUseDiagnostic.h"

namespace clang {

class BackendConsumer;
class DiagnosticsEngine;

void reportProfileUse(const llvm::DiagnosticInfoProfileUse &D,
                      const BackendConsumer &Consumer,
                      DiagnosticsEngine &Diags);

} // namespace clang

#endif // LLVM_CLANG_LIB_CODEGEN_PROFILEUSEWARNINGS_H
