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
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "InstrProfilingPort.h"

#if COMPILER_RT_PROFILE_LINUX

#include "InstrProfilingInternal.h"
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
#pragma weak pthread_getspecific
#pragma weak pthread_key_create
#pragma weak pthread_key_delete
#pragma weak pthread_setspecific
#define HAS_KEYS (&pthread_key_create != NULL)
#else
#define HAS_KEYS 1
#endif

/// A thread that ends leaves its shard to the next, with its counts. Beyond
/// this many idle shards, it adds them to one and frees its memory.
enum { MaxIdleShards = 8 };

/// False before the constructor, when the C library may not be usable yet.
static int IsRunning;
static int HasKey;
static pthread_key_t Key;

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
/// The owner of the first shard, once it has asked.
COMPILER_RT_VISIBILITY uintptr_t __llvm_profile_first_thread;
/// Only instrumented code refers to this, and passes its address. A reference
/// from here could call malloc.
COMPILER_RT_VISIBILITY __thread intptr_t __llvm_profile_thread_bias;
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

/// Guards the list of shards and their owners. Instrumented code takes it, so a
/// holder must not call any, nor be interrupted by any.
static enum { Free, Held, Contended } Lock;

static void lock(sigset_t *Signals) {
  sigset_t All;
  sigfillset(&All);
  sigprocmask(SIG_SETMASK, &All, Signals);
  if (!__sync_bool_compare_and_swap(&Lock, Free, Held))
    while (__atomic_exchange_n(&Lock, Contended, __ATOMIC_ACQUIRE) != Free)
      syscall(SYS_futex, &Lock, FUTEX_WAIT_PRIVATE, Contended, NULL);
}

static void unlock(const sigset_t *Signals) {
  if (__atomic_exchange_n(&Lock, Free, __ATOMIC_RELEASE) == Contended)
    syscall(SYS_futex, &Lock, FUTEX_WAKE_PRIVATE, 1);
  sigprocmask(SIG_SETMASK, Signals, NULL);
}

static void disown(ProfShard *Shard) {
  if (Shard->Slot)
    __atomic_store_n(&Shard->Slot->Thread, 0, __ATOMIC_RELEASE);
  if (!Shard->Bias)
    __llvm_profile_first_thread = 0;
  Shard->Slot = NULL;
  Shard->Cache = NULL;
  Shard->Owner = 0;
}

/// If a later destructor runs instrumented code, the thread claims one anew.
static void finishThread(void *Owned) {
  ProfShard *Shard = Owned, *Idle = NULL;
  sigset_t Signals;
  lock(&Signals);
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
  unlock(&Signals);
}

static int claimIfIdle(ProfShard *Shard, uintptr_t Thread) {
  return !Shard->Owner &&
         __sync_bool_compare_and_swap(&Shard->Owner, 0, Thread);
}

static ProfShard *claimShard(uintptr_t Thread) {
  // A thread that ended unnoticed has left its shard to this one.
  for (ProfShard *S = &LprofFirstShard; S; S = S->Next)
    if (S->Owner == Thread)
      return S;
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
  // This may be the resolver of an indirect function, which can call nothing.
  if (LprofFirstShard.Owner == Thread ||
      (!IsRunning && claimIfIdle(&LprofFirstShard, Thread)))
    return &LprofFirstShard;
  ProfShard *Shard = HasKey ? pthread_getspecific(Key) : NULL;
  if (Shard || HasFailed)
    return Shard;

  int Error = errno;
  sigset_t Signals;
  lock(&Signals);
  Shard = claimShard(Thread);
  HasFailed = !Shard;
  if (Shard)
    Shard->OwnerHandle = pthread_self();
  unlock(&Signals);
  if (!Shard)
    PROF_WARN("Threads will share counters, and may lose counts: %s\n",
              strerror(errno));
  // This may call an instrumented calloc, which must not come back here.
  if (Shard && HasKey && !Shard->IsBeingRegistered) {
    Shard->IsBeingRegistered = 1;
    pthread_setspecific(Key, Shard);
    Shard->IsBeingRegistered = 0;
  }
  errno = Error;
  return Shard;
}

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)

/// Returns the calling thread's bias plus one, and notes it where instrumented
/// code will look: in \p Slot unless that is taken, and in \p Cache if given.
COMPILER_RT_VISIBILITY intptr_t __llvm_profile_claim_counters(
    uintptr_t Thread, ProfThreadSlot *Slot, intptr_t *Cache) {
  ProfShard *Shard = findShard(Thread);
  intptr_t Result = (Shard ? Shard->Bias : 0) + 1;
  if (Shard == &LprofFirstShard)
    __llvm_profile_first_thread = Thread;
  if (Cache)
    *Cache = Result;
  if (Cache && Shard)
    Shard->Cache = Cache;
  // No thread pointer is 1, so a signal handler does not use the slot too soon.
  if (Shard && !Slot->Thread &&
      __sync_bool_compare_and_swap(&Slot->Thread, 0, 1)) {
    Shard->Slot = Slot;
    Slot->BiasPlusOne = Result;
    __atomic_store_n(&Slot->Thread, Thread, __ATOMIC_RELEASE);
  }
  return Result;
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
  sigset_t Signals;
  lock(&Signals);
  int Failed = 0;
  for (ProfShard *S = &LprofFirstShard; S && !Failed; S = S->Next)
    Failed = (S->Bias && !lprofGetInitialCounterByte() &&
              lprofAddCounters(&Snapshot->Words, lprofGetCounters(S))) ||
             lprofListValues(&S->Values, &Snapshot->Values);
  unlock(&Signals);
  return Failed ? -1 : 0;
}

static void finishBuffer(char *Counters) {
  sigset_t Signals;
  lock(&Signals);
  for (ProfShard *S = LprofFirstShard.Next; S; S = S->Next)
    lprofAddShardCounters(Counters, S);
  unlock(&Signals);
}

static void reset(void) {
  sigset_t Signals;
  lock(&Signals);
  for (ProfShard *S = &LprofFirstShard; S; S = S->Next)
    lprofResetShard(S);
  unlock(&Signals);
}

static void startChild(void) {
  Lock = Free;
  sigset_t Signals;
  lock(&Signals);
  for (ProfShard *S = LprofFirstShard.Next, *Next; S; S = Next) {
    Next = S->Next;
    if (pthread_equal(S->OwnerHandle, pthread_self())) {
      lprofResetShard(S);
      continue;
    }
    disown(S);
    lprofRemoveShard(S);
  }
  lprofResetShard(&LprofFirstShard);
  unlock(&Signals);
}

/// No thread that ends from now on may call into this module.
static void prepareUnload(void) {
  if (!HasKey)
    return;
  ProfShard *Own = pthread_getspecific(Key);
  HasKey = 0;
  pthread_key_delete(Key);
  if (Own)
    finishThread(Own);
}

static void unload(void) {
  sigset_t Signals;
  lock(&Signals);
  // The process may be ending, and other threads still counting. Their shards
  // keep their addresses, but not their pages.
  lprofReleaseValues(&LprofFirstShard.Values);
  for (ProfShard *S = LprofFirstShard.Next, *Next; S; S = Next) {
    Next = S->Next;
    if (S->Owner) {
      lprofResetShard(S);
      lprofReleaseValues(&S->Values);
    } else {
      lprofRemoveShard(S);
    }
  }
  unlock(&Signals);
}

// The priorities up to 100 are reserved for runtimes such as this.
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"

COMPILER_RT_VISIBILITY
__attribute__((constructor(1))) void lprofStartThreads(void) {
  static const ProfExtraCounts Shards = {addToSnapshot, reset, startChild,
                                         prepareUnload, unload};
  if (LprofExtraCounts)
    return;
  LprofExtraCounts = &Shards;
  LprofBufferHook = finishBuffer;
  HasKey = HAS_KEYS && !pthread_key_create(&Key, finishThread);
  IsRunning = 1;
}

#endif // COMPILER_RT_PROFILE_LINUX
