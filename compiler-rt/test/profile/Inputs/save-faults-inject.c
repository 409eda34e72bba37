// Makes the file operation with the number $FAULT_AT go wrong, as $FAULT says:
//
//   kill  The process is killed before the operation.
//   tear  A write stops at the end of a page, and the process is killed.
//   fail  The operation fails.
//   full  It fails, and so does each write and truncation after it.
//
// Prints "injected" if the process got that far.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long Operation(long, long, long, long, long, long);

static int isFault(const char *Name) { return !strcmp(getenv("FAULT"), Name); }

static long intercept(const char *Name, long A, long B, long C, long D, long E,
                      long F) {
  static int Count;
  Operation *Real = (Operation *)dlsym(RTLD_NEXT, Name);
  int At = getenv("FAULT_AT") ? atoi(getenv("FAULT_AT")) : 0;
  int IsWrite = strstr(Name, "pwrite") != NULL;
  if (++Count == At)
    fprintf(stderr, "injected\n");
  else if (!At || Count < At || !isFault("full") ||
           !(IsWrite || strstr(Name, "truncate")))
    return Real(A, B, C, D, E, F);

  long RestOfPage = 4096 - D % 4096;
  if (isFault("tear") && IsWrite)
    Real(A, B, C < RestOfPage ? C : RestOfPage, D, E, F);
  if (isFault("kill") || isFault("tear"))
    raise(SIGKILL);
  if (!strcmp(Name, "close"))
    Real(A, B, C, D, E, F);
  errno = EDQUOT;
  return -1;
}

#define INTERCEPT(Name)                                                        \
  long intercept_##Name(long, long, long, long, long, long) __asm__(#Name);    \
  long intercept_##Name(long A, long B, long C, long D, long E, long F) {      \
    return intercept(#Name, A, B, C, D, E, F);                                 \
  }
#define INTERCEPT_BOTH(Name) INTERCEPT(Name) INTERCEPT(Name##64)

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
INTERCEPT(close)
INTERCEPT(futimens)
INTERCEPT(rename)
INTERCEPT_BOTH(fcntl)
INTERCEPT_BOTH(fstat)
INTERCEPT_BOTH(ftruncate)
INTERCEPT_BOTH(mmap)
INTERCEPT_BOTH(open)
INTERCEPT_BOTH(pread)
INTERCEPT_BOTH(pwrite)
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
