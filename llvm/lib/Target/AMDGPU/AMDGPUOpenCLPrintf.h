//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Lays out a call of OpenCL's printf whose format is known.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_AMDGPU_AMDGPUOPENCLPRINTF_H
#define LLVM_LIB_TARGET_AMDGPU_AMDGPUOPENCLPRINTF_H

#include "AMDGPUPrintfStrings.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallInst;
class IRBuilderBase;

namespace AMDGPU {
class PrintfTable;

/// Emits the record of \p Call for \p Format, and returns the i32 value of the
/// call. \p Choices has an element for each of its operands. \p B must be at
/// the end of a block without a terminator, and is left at the end of another.
Value *emitOpenCLPrintf(IRBuilderBase &B, PrintfTable &Table,
                        const CallInst &Call, StringRef Format,
                        ArrayRef<PointerChoices> Choices);

} // namespace AMDGPU
} // namespace llvm

#endif // LLVM_LIB_TARGET_AMDGPU_AMDGPUOPENCLPRINTF_H
