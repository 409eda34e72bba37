// A % in the directory of the raw profiles is honored or refused.

// DEFINE: %{driver} = %clang --target=x86_64-linux -### -c %s

// RUN: %{driver} -fprofile-generate=run-%%m 2>&1 | FileCheck %s --check-prefix=MERGE
// RUN: %{driver} -fcs-profile-generate=run-%%4m 2>&1 | FileCheck %s --check-prefix=MERGE
// RUN: %{driver} -fprofile-generate-cold-function-coverage=run-%%m 2>&1 | FileCheck %s --check-prefix=MERGE
// MERGE: -path=run-%{{4?}}m{{/|\\\\}}default.profraw"

// RUN: %{driver} -fprofile-generate=%%h-%%p 2>&1 | FileCheck %s --check-prefix=OTHER
// RUN: %{driver} -fprofile-generate=%%c-%%p -mllvm -runtime-counter-relocation 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: -path=%{{.}}-%p{{/|\\\\}}default_%m.profraw"

// RUN: not %{driver} -fprofile-generate=%%m-%%2m 2>&1 | FileCheck %s --check-prefix=ERROR -DWHAT=2m
// RUN: not %{driver} -fprofile-generate=a%%2Fb 2>&1 | FileCheck %s --check-prefix=ERROR -DWHAT=2F
// RUN: not %{driver} -fprofile-generate=100%% 2>&1 | FileCheck %s --check-prefix=ERROR -DWHAT=
// RUN: not %{driver} -fprofile-generate=%%c 2>&1 | FileCheck %s --check-prefix=ERROR -DWHAT=c
// ERROR: error: invalid value '%[[WHAT]]' in '-fprofile-generate=
