//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file declares MergeProgress, the line that shows how far a long merge
/// has got.
///
//===----------------------------------------------------------------------===//

#ifndef LLVM_TOOLS_LLVM_PROFDATA_PROGRESS_H
#define LLVM_TOOLS_LLVM_PROFDATA_PROGRESS_H

#include <chrono>
#include <cstddef>
#include <mutex>

namespace llvm {

/// Writes only if standard error is a terminal, and leaves nothing on it. Any
/// thread may call it.
class MergeProgress {
public:
  MergeProgress(size_t NumInputs, unsigned IntervalMs);
  ~MergeProgress() { (void)hide(); }

  /// To be called when an input is done.
  void advance();

  /// Erases the line, which does not come back while the result is held. To be
  /// called before anything else is written to standard error.
  [[nodiscard]] static std::unique_lock<std::recursive_mutex> hide();

private:
  size_t NumInputs, NumDone = 0;
  bool IsWatched;
  std::chrono::milliseconds Interval;
  std::chrono::steady_clock::time_point NextUpdate;
};

} // namespace llvm

#endif // LLVM_TOOLS_LLVM_PROFDATA_PROGRESS_H
