//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The table of a module's printf formats, which survives linking.
///
/// An OpenCL record names its format by a small id, which indexes an array in
/// the runtime. Modules that are lowered apart choose the same ids, and once an
/// id is a constant in optimized code it cannot be found again. So the code
/// loads its ids from a constant that the optimizer must not look into:
///
/// \code
///   @__llvm_printf_ids = externally_initialized constant [1 x i32] [i32 1]
///   !llvm.printf.fmts = !{!0}
///   !amdgpu.printf.ids = !{!1}
///   !0 = !{!"1:1:4:%d\\n"}
///   !1 = !{ptr @__llvm_printf_ids, !0}
/// \endcode
///
/// After linking, an entry whose id is taken gets another, and the constants
/// that !amdgpu.printf.ids ties to it follow.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_LIB_TARGET_AMDGPU_AMDGPUPRINTFTABLE_H
#define LLVM_LIB_TARGET_AMDGPU_AMDGPUPRINTFTABLE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include <string>

namespace llvm {
class Constant;
class GlobalVariable;
class MDNode;
class Metadata;
class Module;

namespace AMDGPU {

class PrintfTable {
public:
  /// Reads the entries of \p M, and leaves each format there once, with an id
  /// of its own. Takes time linear in the number of entries.
  explicit PrintfTable(Module &M);

  /// Whether the constructor changed the module.
  bool wasRepaired() const { return Repaired; }

  /// Returns an array of the ids of \p Formats, which are entries without
  /// their ids, and adds those that are new.
  GlobalVariable *getIds(ArrayRef<std::string> Formats);

private:
  MDNode *intern(StringRef Format, uint32_t PreferredId = 0);
  Constant *getInitializer(ArrayRef<Metadata *> Entries) const;

  Module &M;
  /// The entries whose ids can change, by format.
  StringMap<MDNode *> Movable;
  DenseMap<MDNode *, GlobalVariable *> Arrays;
  DenseSet<uint64_t> TakenIds;
  uint32_t NextId = 1;
  bool Repaired = false;
};

} // namespace AMDGPU
} // namespace llvm

#endif // LLVM_LIB_TARGET_AMDGPU_AMDGPUPRINTFTABLE_H
