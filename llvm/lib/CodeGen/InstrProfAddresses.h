//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_CODEGEN_INSTRPROFADDRESSES_H
#define LLVM_LIB_CODEGEN_INSTRPROFADDRESSES_H

namespace llvm {

class Module;

/// Stores the addresses of functions in the profile data records as offsets, if
/// \p M has an InstrProfUpdateMode. Returns true if it was changed.
bool makeInstrProfAddressesRelative(Module &M);

} // namespace llvm

#endif // LLVM_LIB_CODEGEN_INSTRPROFADDRESSES_H
