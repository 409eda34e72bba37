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
#include "InstrProfilingOpen.h"
#include "InstrProfilingPages.h"
#include "InstrProfilingProcess.h"
#include "InstrProfilingSnapshot.h"
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>

// Copies of the runtime from different releases can meet in one process. Change
// the type of the note whenever Module or Process changes.
#define NOTE_NAME "LLVMPGO"
#define NOTE_TYPE 0x1001

typedef struct Module {
  struct Process *Owner;
  struct Module *Next;
  int SavesEnabled;
  /// The process is ending, and the executable will save this module.
  int SavedByExecutable;
  int (*Save)(ProfSaveReason Reason);
  void (*Reset)(void);
  void (*Stop)(void);
  void (*StartChild)(void);
} Module;

typedef struct Process {
  /// The ID of the thread that has the lock, or 0.
  int Holder;
  /// Another ID is that of a child that shares this memory, as after vfork.
  pid_t Id;
  int HasForked;
  int IsExiting;
  int HasExecutable;
  Module *Modules;
  ProfDirectory StartDirectory;
} Process;

// NOLINTNEXTLINE(misc-use-internal-linkage): The note refers to it by name.
COMPILER_RT_VISIBILITY COMPILER_RT_USED Module LprofModule;
static Module *const This = &LprofModule;

// The note holds the distance from its descriptor to the Module.
// clang-format off
__asm__(".pushsection .note.llvm.profile, \"a\", %note\n"
        ".balign 4\n"
        ".long 8, 4, " INSTR_PROF_QUOTE(NOTE_TYPE) "\n"
        ".asciz \"" NOTE_NAME "\"\n"
        ".long LprofModule - .\n"
        ".popsection");
// clang-format on

/// Serves while this module is not on a shared list.
static Process Alone;

static Process *getProcess(void) { return This->Owner ? This->Owner : &Alone; }

/// What the holder of the lock is to get back.
static int CancelState;

COMPILER_RT_VISIBILITY int lprofLockProcess(void) {
  int Self = syscall(SYS_gettid), Holder;
  while (
      (Holder = __sync_val_compare_and_swap(&getProcess()->Holder, 0, Self))) {
    // A child made without fork's handlers has the lock of a thread it lacks.
    if (Holder == Self ||
        (syscall(SYS_tgkill, getpid(), Holder, 0) && errno == ESRCH))
      return 0;
    const struct timespec Pause = {.tv_nsec = 100 * 1000};
    nanosleep(&Pause, NULL);
  }
  // A thread that was cancelled in a system call would keep the lock.
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &CancelState);
  return 1;
}

COMPILER_RT_VISIBILITY void lprofUnlockProcess(void) {
  int State = CancelState;
  __sync_lock_release(&getProcess()->Holder);
  pthread_setcancelstate(State, NULL);
}

static int findInSegment(const char *Notes, size_t Size, Process **Found) {
  for (size_t At = 0; At + sizeof(ElfW(Nhdr)) <= Size;) {
    const ElfW(Nhdr) *Note = (const void *)(Notes + At);
    const char *Name = (const char *)(Note + 1);
    const char *Descriptor = Name + lprofAlignTo(Note->n_namesz, 4);
    if (Note->n_type == NOTE_TYPE && Note->n_namesz == sizeof(NOTE_NAME) &&
        !memcmp(Name, NOTE_NAME, sizeof(NOTE_NAME))) {
      const Module *M = (const void *)(Descriptor + *(const int *)Descriptor);
      return (*Found = M->Owner) != NULL;
    }
    At = Descriptor - Notes + lprofAlignTo(Note->n_descsz, 4);
  }
  return 0;
}

static int findInImage(struct dl_phdr_info *Image, size_t Size, void *Found) {
  for (const ElfW(Phdr) *S = Image->dlpi_phdr;
       S != Image->dlpi_phdr + Image->dlpi_phnum; ++S)
    if (S->p_type == PT_NOTE && S->p_align <= 4 &&
        findInSegment((const char *)(Image->dlpi_addr + S->p_vaddr), S->p_memsz,
                      Found))
      return 1;
  return 0;
}

static void resetModule(void) {
  lprofResetModule();
  if (LprofExtraCounts)
    LprofExtraCounts->Reset();
  lprofForgetSaves();
}

static void resetProcess(void) {
  int IsLocked = lprofLockProcess();
  resetModule();
  // A library must not discard the counts of a program that it knows nothing
  // of.
  if (lprofIsExecutable())
    for (Module *M = getProcess()->Modules; M; M = M->Next)
      if (M != This && M->SavesEnabled)
        M->Reset();
  if (IsLocked)
    lprofUnlockProcess();
}

static void startChildModule(void) {
  char *Counters = __llvm_profile_begin_counters();
  size_t Size = __llvm_profile_end_counters() - Counters;
  // Writing zeros would copy every page that the parent has too.
  if (lprofGetInitialCounterByte())
    memset(Counters, lprofGetInitialCounterByte(), Size);
  else
    lprofZeroPages(Counters, Size);
  if (LprofExtraCounts)
    LprofExtraCounts->StartChild();
  lprofResetBitmapAndValues();
  lprofForgetSaves();
  lprofRenameForChild();
}

// Holding the lock across the program's own handlers could deadlock. The child
// drops whatever a save in another thread has half done.
static void prepareFork(void) { getProcess()->HasForked = 1; }

static void startChild(void) {
  // The first handler does this for all, before any other handler calls them.
  Process *P = getProcess();
  if (P->HasForked) {
    int Error = errno;
    P->HasForked = P->Holder = 0;
    P->Id = getpid();
    for (Module *M = P->Modules; M; M = M->Next)
      M->StartChild();
    errno = Error;
  }
}

COMPILER_RT_VISIBILITY void lprofJoinProcess(void) {
  if (This->Save)
    return;
  int Error = errno;
  This->Save = lprofSaveModule;
  This->Reset = resetModule;
  This->Stop = __llvm_profile_set_dumped;
  This->StartChild = startChildModule;
  LprofResetHook = resetProcess;

  Process *P = NULL;
  if (!dl_iterate_phdr(findInImage, &P)) {
    // The list may outlive this module, unless that is the executable.
    P = lprofIsExecutable() ? MAP_FAILED
                            : mmap(NULL, sizeof(*P), PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (P == MAP_FAILED)
      P = &Alone;
    P->Id = getpid();
    lprofGetCurrentDirectory(&P->StartDirectory);
  }
  This->Owner = P;
  P->HasExecutable |= lprofIsExecutable();
  int IsLocked = lprofLockProcess();
  This->Next = P->Modules;
  P->Modules = This;
  if (IsLocked)
    lprofUnlockProcess();
  pthread_atfork(prepareFork, NULL, startChild);
  at_quick_exit(lprofBeforeImmediateExit);
  errno = Error;
}

static void leaveProcess(void) {
  Process *P = This->Owner;
  if (!P || P == &Alone)
    return;
  int IsLocked = lprofLockProcess();
  Module **Link = &P->Modules;
  while (*Link != This)
    Link = &(*Link)->Next;
  *Link = This->Next;
  int WasLast = !P->Modules;
  lprofForgetSaves();
  if (IsLocked)
    lprofUnlockProcess();
  This->Owner = NULL;
  This->Next = NULL;
  if (WasLast)
    munmap(P, sizeof(*P));
}

COMPILER_RT_VISIBILITY void lprofEnableSaves(void) {
  lprofJoinProcess();
  This->SavesEnabled = 1;
}

COMPILER_RT_VISIBILITY void lprofUseStartDirectory(void) {
  lprofJoinProcess();
  lprofSetBaseDirectory(&getProcess()->StartDirectory);
}

COMPILER_RT_VISIBILITY void lprofUseCurrentDirectory(void) {
  static ProfDirectory Current;
  lprofJoinProcess();
  lprofGetCurrentDirectory(&Current);
  lprofSetBaseDirectory(&Current);
}

/// The modules that a save is for, beside this one.
typedef enum { NoOthers, Others, OthersAndStop } Scope;

static int saveModules(ProfSaveReason Reason, Scope Which) {
  if (!lprofLockProcess()) {
    PROF_ERR("Failed to write file: %s\n", "interrupted another save");
    return -1;
  }
  int Result =
      Reason == PSR_Own || This->SavesEnabled ? lprofSaveModule(Reason) : 0;
  for (Module *M = getProcess()->Modules; M && Which != NoOthers; M = M->Next) {
    if (M == This || !M->SavesEnabled)
      continue;
    Result |= M->Save(Reason == PSR_Own ? PSR_Other : Reason);
    if (Which == OthersAndStop)
      M->Stop();
  }
  lprofUnlockProcess();
  return Result;
}

COMPILER_RT_VISIBILITY int lprofSaveProcess(int Stop) {
  int Result = saveModules(PSR_Own, Stop && lprofIsExecutable() ? OthersAndStop
                                                                : Others);
  if (Stop)
    lprofSetProfileDumped(1);
  return Result;
}

COMPILER_RT_VISIBILITY void lprofBeforeExec(void) {
  if (getProcess()->Id == getpid())
    saveModules(PSR_Exec, Others);
}

COMPILER_RT_VISIBILITY void lprofBeforeImmediateExit(void) {
  // The children have dropped the counts from before the fork, and a destructor
  // that calls _exit comes before the final save.
  Process *P = getProcess();
  if ((P->HasForked || P->IsExiting) && P->Id == getpid())
    saveModules(PSR_Other, Others);
}

// NOLINTBEGIN(readability-identifier-naming)
COMPILER_RT_WEAK void __sanitizer_set_death_callback(void (*)(void));
int __cxa_atexit(void (*)(void *), void *, void *);
// NOLINTEND(readability-identifier-naming)

COMPILER_RT_VISIBILITY void lprofBeginExit(void) {
  if (lprofIsExecutable())
    getProcess()->IsExiting = 1;
  // A destructor may close the program's stream, and a sanitizer that has found
  // something ends the process before the final save.
  if (lprofHasFileObject()) {
    saveModules(PSR_Exit, NoOthers);
    This->SavesEnabled = 0;
  }
  if (__sanitizer_set_death_callback && lprofIsExecutable())
    saveModules(PSR_Other, Others);
}

static void saveAtExit(void *Unused) {
  saveModules(PSR_Exit, Others);
  getProcess()->HasForked = getProcess()->IsExiting = 0;
}

/// The destructors of shared libraries run after the executable's, and may call
/// it. The GNU C library runs an exit handler that is added now after them all.
static int deferSaves(void) {
#if defined(__GLIBC__)
  if (!This->Owner || !lprofIsExecutable() ||
      __cxa_atexit(saveAtExit, NULL, NULL))
    return 0;
  for (Module *M = This->Owner->Modules; M; M = M->Next)
    M->SavedByExecutable = 1;
  return 1;
#else
  return 0;
#endif
}

// The priorities up to 100 are reserved for runtimes such as this.
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"

__attribute__((destructor(1))) static void finishModule(void) {
  if (This->SavedByExecutable || deferSaves())
    return;
  saveModules(PSR_Exit, NoOthers);
  This->SavesEnabled = 0;
  // At exit, the executable's destructors come first.
  int IsDlclose = !lprofIsExecutable() && getProcess()->HasExecutable;
  if (lprofIsExecutable())
    getProcess()->HasExecutable = 0;
  leaveProcess();
  if (LprofExtraCounts)
    LprofExtraCounts->Unload(IsDlclose);
}

#endif // COMPILER_RT_PROFILE_LINUX
