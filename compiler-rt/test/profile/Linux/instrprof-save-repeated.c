// Each file gets each event once, however often it is written.

// REQUIRES: linux-runtime
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang_pgogen -O1 %s -o app

// RUN: %run ./app again merged/%%m
// RUN: %summary merged | FileCheck %s --check-prefix=THREE
// RUN: %run ./app again appended/all
// RUN: %summary appended | FileCheck %s --check-prefix=THREE
// RUN: %run ./app stream stream.profraw
// RUN: %summary stream.profraw | FileCheck %s --check-prefix=THREE
// RUN: %run ./app removed removed/all
// RUN: %summary removed | FileCheck %s --check-prefix=THREE
// RUN: %run ./app cookie cookie.profraw
// RUN: %summary cookie.profraw | FileCheck %s --check-prefix=THREE
// RUN: %run ./app elsewhere back/%%m
// RUN: %summary back | FileCheck %s --check-prefix=THREE

// THREE: hit=3 site={hit:3}.

#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming)
int __llvm_profile_write_file(void);
int __llvm_profile_set_file_object(FILE *, int);
void __llvm_profile_set_filename(const char *);
// NOLINTEND(readability-identifier-naming)

__attribute__((noinline)) static void hit(void) {}
static void (*volatile Target)(void) = hit;
__attribute__((noinline)) static void site(void) { Target(); }

static ssize_t forward(void *File, const char *Data, size_t Size) {
  return fwrite(Data, 1, Size, File) == Size && !fflush(File) ? Size : 0;
}

int main(int Argc, char **Argv) {
  const char *How = Argv[1], *Name = Argv[2];
  if (!strcmp(How, "stream"))
    __llvm_profile_set_file_object(fopen(Name, "wb"), 0);
  else if (!strcmp(How, "cookie"))
    __llvm_profile_set_file_object(
        fopencookie(fopen(Name, "wb"), "w",
                    (cookie_io_functions_t){.write = forward}),
        0);
  else
    __llvm_profile_set_filename(Name);
  site();
  int Failed = __llvm_profile_write_file();
  if (!strcmp(How, "removed"))
    Failed |= unlink(Name);
  if (!strcmp(How, "elsewhere"))
    __llvm_profile_set_filename("elsewhere.profraw");
  site();
  Failed |= __llvm_profile_write_file();
  if (!strcmp(How, "elsewhere"))
    __llvm_profile_set_filename(Name);
  site();
  return Failed;
}
