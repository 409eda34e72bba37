//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "llvm/ProfileData/IndexedRecordView.h"
#include <utility>

using namespace llvm;
using namespace support;

static Error malformed(const char *Cause) {
  return make_error<InstrProfError>(instrprof_error::malformed, Cause);
}

Error IndexedRecordView::consume(StringRef &Bytes, uint64_t Version,
                                 endianness ValueEndian) {
  using namespace IndexedInstrProf;
  Version = GET_VERSION(Version);
  ArrayRef<ulittle64_t> Words(
      reinterpret_cast<const ulittle64_t *>(Bytes.data()),
      Bytes.size() / sizeof(uint64_t));
  auto ConsumeArray = [&](ArrayRef<ulittle64_t> &Array) {
    if (Words.empty() || Words.front() >= Words.size())
      return false;
    Array = Words.slice(1, Words.front());
    Words = Words.drop_front(1 + Array.size());
    return true;
  };

  if (Words.empty() || Bytes.size() % sizeof(uint64_t))
    return malformed("a function's data has an impossible size");
  Hash = Words.consume_front();
  if (Version == Version1)
    Counts = std::exchange(Words, {});
  else if (!ConsumeArray(Counts))
    return malformed("a function's counters run past its end");
  if (Counts.empty())
    return malformed("number of counters is zero");
  if (Version > Version10 && !ConsumeArray(Bitmap))
    return malformed("a function's bitmap runs past its end");

  Bytes = Bytes.take_back(Words.size() * sizeof(uint64_t));
  if (Version <= Version2)
    return Error::success();
  if (Error E = Values.parse(Bytes, ValueEndian))
    return E;
  Bytes = Bytes.drop_front(Values.getSize());
  return Error::success();
}

void IndexedRecordView::copyTo(InstrProfRecord &Record) const {
  Record.Counts.assign(Counts.begin(), Counts.end());
  Record.BitmapBytes.assign(Bitmap.begin(), Bitmap.end());
  Values.copyTo(Record, nullptr);
}
