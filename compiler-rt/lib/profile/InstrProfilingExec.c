//===----------------------------------------------------------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Wrappers for the functions that end a program without running its exit
/// handlers. The compiler driver has the linker put them in with --wrap, which
/// works in static links too, and for objects that were not instrumented.
///
//===----------------------------------------------------------------------===//

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64

#include "InstrProfilingPort.h"

#if COMPILER_RT_PROFILE_LINUX

#include "InstrProfilingProcess.h"
#include <stdarg.h>
#include <sys/syscall.h>

// A program that starts the runtime itself need not link the file handling.
COMPILER_RT_VISIBILITY COMPILER_RT_WEAK void lprofBeforeExec(void) {}
COMPILER_RT_VISIBILITY COMPILER_RT_WEAK void lprofBeforeImmediateExit(void) {}

// A program may wrap one of these functions itself.
#define WRAPPER COMPILER_RT_VISIBILITY COMPILER_RT_WEAK

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)

typedef char *const Strings[];

int __real_execv(const char *, Strings);
int __real_execve(const char *, Strings, Strings);
int __real_execvp(const char *, Strings);
int __real_execvpe(const char *, Strings, Strings);
int __real_fexecve(int, Strings, Strings);
__attribute__((noreturn)) void __real__exit(int);

WRAPPER int __wrap_execv(const char *Path, Strings Args) {
  lprofBeforeExec();
  return __real_execv(Path, Args);
}

WRAPPER int __wrap_execve(const char *Path, Strings Args, Strings Env) {
  lprofBeforeExec();
  return __real_execve(Path, Args, Env);
}

WRAPPER int __wrap_execvp(const char *File, Strings Args) {
  lprofBeforeExec();
  return __real_execvp(File, Args);
}

WRAPPER int __wrap_execvpe(const char *File, Strings Args, Strings Env) {
  lprofBeforeExec();
  return __real_execvpe(File, Args, Env);
}

WRAPPER int __wrap_fexecve(int Fd, Strings Args, Strings Env) {
  lprofBeforeExec();
  return __real_fexecve(Fd, Args, Env);
}

WRAPPER int __wrap_execveat(int Fd, const char *Path, Strings Args, Strings Env,
                            int Flags) {
  lprofBeforeExec();
  // Not every C library has the function.
  return syscall(SYS_execveat, Fd, Path, Args, Env, Flags);
}

typedef enum { Plain, WithEnvironment, WithSearch } ListVariant;

static int execList(ListVariant Variant, const char *Path, const char *First,
                    va_list List) {
  va_list Copy;
  va_copy(Copy, List);
  size_t NumArgs = 0;
  for (const char *Arg = First; Arg; Arg = va_arg(Copy, const char *))
    ++NumArgs;
  char **Env = Variant == WithEnvironment ? va_arg(Copy, char **) : NULL;
  va_end(Copy);

  char **Args = COMPILER_RT_ALLOCA((NumArgs + 1) * sizeof(*Args));
  Args[0] = (char *)(uintptr_t)First;
  for (size_t I = 1; I <= NumArgs; ++I)
    Args[I] = va_arg(List, char *);
  lprofBeforeExec();
  if (Variant == WithEnvironment)
    return __real_execve(Path, Args, Env);
  return Variant == Plain ? __real_execv(Path, Args)
                          : __real_execvp(Path, Args);
}

#define WRAP_LIST(Name, Variant)                                               \
  WRAPPER int __wrap_##Name(const char *Path, const char *First, ...) {        \
    va_list List;                                                              \
    va_start(List, First);                                                     \
    int Result = execList(Variant, Path, First, List);                         \
    va_end(List);                                                              \
    return Result;                                                             \
  }

WRAP_LIST(execl, Plain)
WRAP_LIST(execle, WithEnvironment)
WRAP_LIST(execlp, WithSearch)

__attribute__((noreturn)) static void exitNow(int Status) {
  lprofBeforeImmediateExit();
  __real__exit(Status);
}

WRAPPER void __wrap__exit(int Status) { exitNow(Status); }
WRAPPER void __wrap__Exit(int Status) { exitNow(Status); }

// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

#endif // COMPILER_RT_PROFILE_LINUX
