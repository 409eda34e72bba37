//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// This file hands out shards of the counts to threads. Instrumented code asks
/// when it finds that its thread has none, whoever started the thread. See
/// LLVM's InstrProfBiasLookup.cpp for the other side.
///
/// An executable hears of a thread's end through a key's destructor. A library
/// cannot: it could be unloaded while that runs. Its shards pass to the next
/// thread with the same thread pointer, or are freed once the stack is
/// unmapped.
///
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "InstrProfilingPort.h"

#if COMPILER_RT_PROFILE_LINUX

#include "InstrProfilingImage.h"
#include "InstrProfilingInternal.h"
#include "InstrProfilingProcess.h"
#include "InstrProfilingShards.h"
#include "InstrProfilingSnapshot.h"
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>

// An older GNU C library has these only in a program that can have threads.
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34
#pragma weak pthread_key_create
#pragma weak pthread_setspecific
#define HAS_KEYS (&pthread_key_create != NULL)
#else
#define HAS_KEYS 1
#endif

/// Beyond this many idle shards, a thread that ends adds its counts to one of
/// them and frees its memory.
enum { MaxIdleShards = 8 };

/// For the threads whose slot in the compiler's table is taken.
enum { NumSpareSets = 1024, SlotsPerSet = 8 };
static ProfThreadSlot SpareSlots[NumSpareSets][SlotsPerSet];

static int HasKey;
static pthread_key_t Key;

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
/// False before the constructor, when the C library may not be usable yet.
COMPILER_RT_VISIBILITY int __llvm_profile_threads_running;
/// The owner of the first shard, once it has asked.
COMPILER_RT_VISIBILITY uintptr_t __llvm_profile_first_thread;
/// Only instrumented code refers to this, and passes its address. A reference
/// from here could call malloc.
COMPILER_RT_VISIBILITY __thread intptr_t __llvm_profile_thread_bias;
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

/// Guards the list of shards and their owners. Instrumented code takes it, so
/// the holder must be neither interrupted nor cancelled.
static enum { Free, Held, Contended } Lock;
static uintptr_t Holder;

typedef struct {
  sigset_t Signals;
  int CancelState;
} ThreadState;

static void setSignalMask(const sigset_t *New, sigset_t *Old) {
  syscall(SYS_rt_sigprocmask, (long)SIG_SETMASK, New, Old, (long)(_NSIG / 8));
}

static void lock(ThreadState *Saved) {
  sigset_t All;
  sigfillset(&All);
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Saved->CancelState);
  setSignalMask(&All, &Saved->Signals);
  if (!__sync_bool_compare_and_swap(&Lock, Free, Held))
    while (__atomic_exchange_n(&Lock, Contended, __ATOMIC_ACQUIRE) != Free)
      syscall(SYS_futex, &Lock, FUTEX_WAIT_PRIVATE, Contended, NULL);
  __atomic_store_n(&Holder, (uintptr_t)pthread_self(), __ATOMIC_RELAXED);
}

static void unlock(const ThreadState *Saved) {
  __atomic_store_n(&Holder, 0, __ATOMIC_RELAXED);
  if (__atomic_exchange_n(&Lock, Free, __ATOMIC_RELEASE) == Contended)
    syscall(SYS_futex, &Lock, FUTEX_WAKE_PRIVATE, 1);
  setSignalMask(&Saved->Signals, NULL);
  pthread_setcancelstate(Saved->CancelState, NULL);
}

static void freeSlot(ProfShard *Shard) {
  if (Shard->Slot)
    __atomic_store_n(&Shard->Slot->Thread, 0, __ATOMIC_SEQ_CST);
  Shard->Slot = NULL;
}

static void disown(ProfShard *Shard) {
  if (!Shard->Bias)
    __llvm_profile_first_thread = 0;
  freeSlot(Shard);
  Shard->Cache = NULL;
  __atomic_store_n(&Shard->Owner, 0, __ATOMIC_RELEASE);
}

/// If a later destructor runs instrumented code, the thread claims one anew.
static void finishThread(void *Owned) {
  ProfShard *Shard = Owned, *Idle = NULL;
  ThreadState Saved;
  lock(&Saved);
  if (Shard->Cache)
    *Shard->Cache = 0;
  unsigned NumIdle = 0;
  for (ProfShard *S = LprofFirstShard.Next; S; S = S->Next)
    if (!S->Owner) {
      Idle = S;
      ++NumIdle;
    }
  disown(Shard);
  if (NumIdle >= MaxIdleShards && Shard->Bias) {
    lprofAddShardCounters(lprofGetCounters(Idle), Shard);
    lprofAddValueStore(&Idle->Values, &Shard->Values, Idle->Bias - Shard->Bias);
    lprofRemoveShard(Shard);
  }
  unlock(&Saved);
}

static int claimIfIdle(ProfShard *Shard, uintptr_t Thread) {
  return !__atomic_load_n(&Shard->Owner, __ATOMIC_RELAXED) &&
         __sync_bool_compare_and_swap(&Shard->Owner, 0, Thread);
}

static int isOwnerUnmapped(const ProfShard *Shard) {
  unsigned char Resident;
  uintptr_t Page = Shard->OwnerHandle - Shard->OwnerHandle % getpagesize();
  return syscall(SYS_mincore, Page, 1L, &Resident) && errno == ENOMEM;
}

/// The shard that findAbandonedShard has looked at last, or null.
static ProfShard *Cursor;

/// Frees the shard of a thread whose stack is gone. It looks at only a few, but
/// at more than each call adds.
static void findAbandonedShard(void) {
  for (int Tries = 4; Tries && LprofFirstShard.Next; --Tries) {
    Cursor = Cursor && Cursor->Next ? Cursor->Next : LprofFirstShard.Next;
    if (!Cursor->Owner || !isOwnerUnmapped(Cursor))
      continue;
    // A new thread in the same place may have found the slot meanwhile.
    freeSlot(Cursor);
    if (isOwnerUnmapped(Cursor))
      disown(Cursor);
  }
}

static ProfShard *claimShard(uintptr_t Thread) {
  for (ProfShard *S = &LprofFirstShard; S; S = S->Next)
    if (S->Owner == Thread)
      return S;
  if (!HasKey && __llvm_profile_threads_running)
    findAbandonedShard();
  for (ProfShard *S = &LprofFirstShard; S; S = S->Next)
    if (claimIfIdle(S, Thread))
      return S;
  ProfShard *New = lprofAddShard();
  if (New)
    New->Owner = Thread;
  return New;
}

/// Returns null if memory has run out.
static ProfShard *findShard(uintptr_t Thread) {
  static int HasFailed;
  if (__atomic_load_n(&HasFailed, __ATOMIC_RELAXED))
    return NULL;
  int Error = errno;
  ThreadState Saved;
  lock(&Saved);
  ProfShard *Shard = claimShard(Thread);
  if (Shard)
    Shard->OwnerHandle = (uintptr_t)pthread_self();
  else if (!__sync_lock_test_and_set(&HasFailed, 1))
    PROF_WARN("Threads will share counters, and may lose counts: %s\n",
              strerror(errno));
  unlock(&Saved);
  // This may call an instrumented calloc, which must not come back here.
  if (Shard && HasKey && !Shard->IsBeingRegistered) {
    Shard->IsBeingRegistered = 1;
    pthread_setspecific(Key, Shard);
    Shard->IsBeingRegistered = 0;
  }
  errno = Error;
  return Shard;
}

static void takeSlot(ProfShard *Shard, ProfThreadSlot *Slot) {
  // No thread pointer is 1, so a signal handler does not use the slot too soon.
  if (Shard->Slot || !__sync_bool_compare_and_swap(&Slot->Thread, 0, 1))
    return;
  Shard->Slot = Slot;
  Slot->BiasPlusOne = Shard->Bias + 1;
  __atomic_store_n(&Slot->Thread, Shard->Owner, __ATOMIC_RELEASE);
}

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)

/// Returns the calling thread's bias plus one, and notes it where instrumented
/// code will look: in \p Cache if that is given, and else in a slot.
COMPILER_RT_VISIBILITY intptr_t __llvm_profile_claim_counters(
    uintptr_t Thread, ProfThreadSlot *Slot, intptr_t *Cache) {
  ProfThreadSlot *Spares =
      SpareSlots[(uintptr_t)Slot / sizeof(*Slot) % NumSpareSets];
  for (int I = 0; !Cache && I != SlotsPerSet; ++I)
    if (__atomic_load_n(&Spares[I].Thread, __ATOMIC_ACQUIRE) == Thread)
      return Spares[I].BiasPlusOne;

  // An early call may come from the loader, and must call nothing.
  ProfShard *Shard = &LprofFirstShard;
  if (Shard->Owner != Thread &&
      (__llvm_profile_threads_running || !claimIfIdle(Shard, Thread))) {
    // What the runtime calls under its lock is not the program's doing.
    if (__atomic_load_n(&Holder, __ATOMIC_RELAXED) == (uintptr_t)pthread_self())
      return 1;
    Shard = findShard(Thread);
  }
  if (Cache)
    *Cache = (Shard ? Shard->Bias : 0) + 1;
  if (!Shard)
    return 1;

  if (!Shard->Bias)
    __llvm_profile_first_thread = Thread;
  if (Cache)
    Shard->Cache = Cache;
  else
    for (int I = -1; I != SlotsPerSet; ++I)
      takeSlot(Shard, I < 0 ? Slot : &Spares[I]);
  return Shard->Bias + 1;
}

COMPILER_RT_VISIBILITY void
__llvm_profile_count_target(uint64_t Key, const __llvm_profile_data *Data,
                            uintptr_t Index, uintptr_t *Word,
                            uintptr_t SharedWord) {
  ProfValueSite Site = {Word, Data, Index};
  lprofCountValue(&lprofGetShard((uintptr_t)Word - SharedWord)->Values, Site,
                  Key, 1);
}

COMPILER_RT_VISIBILITY __typeof__(__llvm_profile_count_target)
    __llvm_profile_count_size
    __attribute__((alias("__llvm_profile_count_target")));

// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

static int addToSnapshot(ProfSnapshot *Snapshot) {
  ThreadState Saved;
  lock(&Saved);
  int Failed = 0;
  for (ProfShard *S = &LprofFirstShard; S && !Failed; S = S->Next)
    Failed = (S->Bias && !lprofGetInitialCounterByte() &&
              lprofAddCounters(&Snapshot->Words, lprofGetCounters(S))) ||
             lprofListValues(&S->Values, &Snapshot->Values);
  unlock(&Saved);
  return Failed ? -1 : 0;
}

static void finishBuffer(char *Counters) {
  ThreadState Saved;
  lock(&Saved);
  for (ProfShard *S = LprofFirstShard.Next; S; S = S->Next)
    lprofAddShardCounters(Counters, S);
  unlock(&Saved);
}

static void reset(void) {
  ThreadState Saved;
  lock(&Saved);
  for (ProfShard *S = &LprofFirstShard; S; S = S->Next)
    lprofResetShard(S);
  unlock(&Saved);
}

static void startChild(void) {
  Lock = Free;
  Cursor = NULL;
  ThreadState Saved;
  lock(&Saved);
  for (ProfShard *S = LprofFirstShard.Next, *Next; S; S = Next) {
    Next = S->Next;
    if (S->Owner && S->OwnerHandle == (uintptr_t)pthread_self()) {
      lprofResetShard(S);
      continue;
    }
    disown(S);
    lprofRemoveShard(S);
  }
  lprofResetShard(&LprofFirstShard);
  unlock(&Saved);
}

static void unload(int IsUnused) {
  ThreadState Saved;
  lock(&Saved);
  Cursor = NULL;
  // A shard that may be in use keeps its addresses, but not its pages.
  for (ProfShard *S = &LprofFirstShard, *Next; S; S = Next) {
    Next = S->Next;
    if (S->Bias && (IsUnused || !S->Owner)) {
      lprofRemoveShard(S);
    } else if (IsUnused) {
      lprofFreeValueStore(&S->Values);
    } else {
      lprofResetShard(S);
      lprofReleaseValues(&S->Values);
    }
  }
  unlock(&Saved);
}

// The priorities up to 100 are reserved for runtimes such as this.
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"

COMPILER_RT_VISIBILITY
__attribute__((constructor(1))) void lprofStartThreads(void) {
  static const ProfExtraCounts Shards = {addToSnapshot, reset, startChild,
                                         unload};
  if (LprofExtraCounts)
    return;
  LprofExtraCounts = &Shards;
  LprofBufferHook = finishBuffer;
  HasKey = HAS_KEYS && lprofIsExecutable() &&
           !pthread_key_create(&Key, finishThread);
  __llvm_profile_threads_running = 1;
  // A program that starts the runtime itself may reset or fork before it does.
  lprofJoinProcess();
}

#endif // COMPILER_RT_PROFILE_LINUX
