// The warnings about an IR-level profile are in the same groups as those about
// a front-end profile, and each is at its function.

// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: llvm-profdata merge profile.proftext -o profdata
// DEFINE: %{use} = %clang_cc1 -triple x86_64-linux -emit-llvm -o /dev/null \
// DEFINE:   -isystem . -fprofile-instrument-use=llvm -fprofile-instrument-use-path=profdata
// RUN: %{use} stale.cpp -verify=stale
// RUN: %{use} stale.cpp -verify=stale,missing -Wprofile-instr-missing
// RUN: %{use} stale.cpp -Werror -Wno-profile-instr-out-of-date 2>&1 | count 0
// RUN: %{use} stale.cpp -Wno-everything 2>&1 | count 0
// RUN: %{use} stale.cpp -w 2>&1 | count 0
// RUN: %{use} stale.cpp -Werror -Wno-error=profile-instr-out-of-date -verify=stale
// RUN: not %{use} stale.cpp -Werror=profile-instr-out-of-date 2>&1 | FileCheck %s
// CHECK: stale.cpp:[[#]]:6: error: profile of 'changed(int)': {{.*}} [-Werror,-Wprofile-instr-out-of-date]

// RUN: %{use} other.cpp -verify
// RUN: %{use} other.cpp -Werror -Wno-profile-instr-unprofiled
// RUN: %{use} other.cpp -Werror -DATTRIBUTE='[[gnu::no_profile_instrument_function]]'

//--- system.h
inline void fromSystem() {}

//--- stale.cpp
#include <system.h>
// stale-warning@system.h:1 {{profile of 'fromSystem()': function control flow change detected (hash mismatch); up to 30 counts discarded}}

void same() {}
void changed(int) {} // stale-warning {{profile of 'changed(int)': function control flow change detected (hash mismatch); up to 20 counts discarded}}
void added() { fromSystem(); } // missing-warning {{profile of 'added()': no profile data available}}

//--- other.cpp
// expected-warning {{no profile data available for file "other.cpp"}}
#include <system.h>
#ifndef ATTRIBUTE
#define ATTRIBUTE
#endif
ATTRIBUTE void other() {}

//--- profile.proftext
:ir
_Z4samev
742261418966908927
1
10

_Z7changedi
1
1
20

_Z10fromSystemv
1
1
30
