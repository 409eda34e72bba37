//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Progress.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace std::chrono;

static std::recursive_mutex Lock;
/// The size of the line that is on the terminal.
static size_t Shown = 0;

MergeProgress::MergeProgress(size_t NumInputs, unsigned IntervalMs)
    : NumInputs(NumInputs), IsWatched(errs().is_displayed()),
      Interval(IntervalMs), NextUpdate(steady_clock::now() + Interval) {}

void MergeProgress::advance() {
  if (!IsWatched)
    return;
  std::lock_guard<std::recursive_mutex> Guard(Lock);
  ++NumDone;
  if (steady_clock::now() < NextUpdate)
    return;
  NextUpdate = steady_clock::now() + Interval;
  // The line only grows, and so covers the one before.
  std::string Line = formatv("Merged {0} of {1} profiles ({2}%)", NumDone,
                             NumInputs, 100 * NumDone / NumInputs);
  errs() << "\r" + Line;
  Shown = Line.size();
}

std::unique_lock<std::recursive_mutex> MergeProgress::hide() {
  std::unique_lock<std::recursive_mutex> Guard(Lock);
  if (Shown)
    errs() << "\r" + std::string(std::exchange(Shown, 0), ' ') + "\r";
  return Guard;
}
