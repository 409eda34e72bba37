//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/InstrProfUpdateMode.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static cl::opt<InstrProfUpdateMode> DefaultMode(
    "instrprof-update", cl::init(InstrProfUpdateMode::None),
    cl::desc("How code generation has instrumented code update its counts"),
    cl::values(
        clEnumValN(InstrProfUpdateMode::None, "none", "As the IR says"),
        clEnumValN(InstrProfUpdateMode::Single, "single",
                   "Count values inline, for one thread"),
        clEnumValN(InstrProfUpdateMode::Atomic, "atomic",
                   "Count values inline, atomically"),
        clEnumValN(
            InstrProfUpdateMode::PerThread, "thread",
            "Count values inline, and give each thread its own counts")));

static constexpr StringLiteral FlagName = "instrprof-update";

InstrProfUpdateMode llvm::getInstrProfUpdateMode(const Module &M) {
  auto *Flag = mdconst::extract_or_null<ConstantInt>(M.getModuleFlag(FlagName));
  return InstrProfUpdateMode(Flag ? Flag->getZExtValue() : 0);
}

void llvm::setDefaultInstrProfUpdateMode(Module &M) {
  if (DefaultMode != InstrProfUpdateMode::None && !M.getModuleFlag(FlagName))
    M.addModuleFlag(Module::Max, FlagName, unsigned(DefaultMode.getValue()));
}
