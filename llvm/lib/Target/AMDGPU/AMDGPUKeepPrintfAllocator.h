//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_AMDGPU_AMDGPUKEEPPRINTFALLOCATOR_H
#define LLVM_LIB_TARGET_AMDGPU_AMDGPUKEEPPRINTFALLOCATOR_H

#include "llvm/IR/PassManager.h"

namespace llvm {

/// With LTO, printf is lowered after the link, when nothing has referred to the
/// function that the lowered code calls. This pass refers to it before the
/// link, so that the linker fetches it and LTO keeps it.
struct AMDGPUKeepPrintfAllocatorPass
    : PassInfoMixin<AMDGPUKeepPrintfAllocatorPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }
};

} // namespace llvm

#endif // LLVM_LIB_TARGET_AMDGPU_AMDGPUKEEPPRINTFALLOCATOR_H
