//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "InstrProfilingPort.h"

#if COMPILER_RT_PROFILE_LINUX

#include "InstrProfilingImage.h"
#include "InstrProfilingInternal.h"
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

// NOLINTNEXTLINE(readability-identifier-naming)
COMPILER_RT_VISIBILITY extern const ElfW(Ehdr) __ehdr_start;

typedef ElfW(Phdr) Segment;

static const Segment *beginSegments(void) {
  return (const Segment *)((uintptr_t)&__ehdr_start + __ehdr_start.e_phoff);
}

static const Segment *endSegments(void) {
  return beginSegments() + __ehdr_start.e_phnum;
}

static uintptr_t getAddress(const Segment *Wanted) {
  // The first loadable segment starts with the ELF header.
  const Segment *First = beginSegments();
  while (First->p_type != PT_LOAD)
    ++First;
  return (uintptr_t)&__ehdr_start + Wanted->p_vaddr - First->p_vaddr;
}

COMPILER_RT_VISIBILITY ProfRange lprofGetImageRange(void) {
  ProfRange Range = {(uintptr_t)&__ehdr_start, 0};
  for (const Segment *S = beginSegments(); S != endSegments(); ++S)
    if (S->p_type == PT_LOAD)
      Range.Size = getAddress(S) + S->p_memsz - Range.Begin;
  return Range;
}

COMPILER_RT_VISIBILITY int lprofIsExecutable(void) {
  return lprofInRange(lprofGetImageRange(), getauxval(AT_ENTRY));
}

/// Keeps the compiler's constructor from resolving the addresses at start-up.
// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage)
COMPILER_RT_VISIBILITY char __llvm_profile_resolves_on_demand = 1;

COMPILER_RT_VISIBILITY void lprofResolveAddresses(void) {
  for (const __llvm_profile_data *Data = __llvm_profile_begin_data(),
                                 *End = __llvm_profile_end_data();
       Data < End; ++Data) {
    uintptr_t Stored = (uintptr_t)Data->FunctionPointer;
    if (!lprofIsUnresolved(Stored))
      continue;
    uintptr_t Address = (uintptr_t)Data + (Stored ^ 1ULL << 63);
    memcpy((void *)(uintptr_t)&Data->FunctionPointer, &Address,
           sizeof(Address));
  }
}

static uint64_t hashBytes(uint64_t Hash, const char *Bytes, size_t Size) {
  // Independent lanes keep the multiplier busy.
  enum { NumLanes = 4 };
  uint64_t Lanes[NumLanes] = {0}, Words[NumLanes];
  for (; Size >= sizeof(Words); Bytes += sizeof(Words), Size -= sizeof(Words)) {
    memcpy(Words, Bytes, sizeof(Words));
    for (int I = 0; I != NumLanes; ++I)
      Lanes[I] = lprofMix(Lanes[I], Words[I]);
  }
  for (int I = 0; I != NumLanes; ++I)
    Hash = lprofMix(Hash, Lanes[I]);
  for (; Size; --Size)
    Hash = lprofMix(Hash, (unsigned char)*Bytes++);
  return Hash;
}

static uint32_t hashWriter(ProfDataWriter *This, ProfDataIOVec *Vecs,
                           uint32_t NumVecs) {
  uint64_t *Hash = This->WriterCtx;
  for (uint32_t I = 0; I != NumVecs; ++I)
    if (Vecs[I].Data)
      *Hash = hashBytes(*Hash, Vecs[I].Data, Vecs[I].ElmSize * Vecs[I].NumElm);
  return 0;
}

static uint64_t hashImage(void) {
  uint64_t Hash = lprofGetLoadModuleSignature();
  ProfDataWriter Writer = {hashWriter, &Hash};
  // A build ID can be set by hand, so the sizes go in as well.
  Hash = hashBytes(Hash, (const char *)beginSegments(),
                   (endSegments() - beginSegments()) * sizeof(Segment));
  if (__llvm_write_binary_ids(&Writer) > 0)
    return Hash;

  for (const Segment *S = beginSegments(); S != endSegments(); ++S)
    if (S->p_type == PT_LOAD && (S->p_flags & (PF_R | PF_W)) == PF_R)
      Hash = hashBytes(Hash, (const char *)getAddress(S), S->p_filesz);
  for (const __llvm_profile_data *Data = __llvm_profile_begin_data(),
                                 *End = __llvm_profile_end_data();
       Data < End; ++Data)
    Hash = lprofMix(Hash, Data->FuncHash);
  return Hash;
}

COMPILER_RT_VISIBILITY uint64_t lprofGetBuildSignature(void) {
  static uint64_t Hash;
  if (!Hash)
    Hash = hashImage();
  // A merge would overwrite what a continuous run is counting meanwhile.
  return Hash + __llvm_profile_is_continuous_mode_enabled();
}

#endif // COMPILER_RT_PROFILE_LINUX
