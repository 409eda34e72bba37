// DEFINE: %{link} = %clang -### %s -fprofile-generate

// RUN: %{link} --target=x86_64-linux 2>&1 | FileCheck %s
// CHECK: "--wrap=execve" {{.*}} "--wrap=_exit" {{.*}} "-u__wrap__exit" "{{[^"]*}}libclang_rt.profile

// RUN: %{link} --target=x86_64-linux -r 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{link} --target=x86_64-linux -nostdlib 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{link} --target=x86_64-linux -noprofilelib 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{link} --target=aarch64-linux-android 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{link} --target=x86_64-linux -Wl,--wrap,execv 2>&1 | FileCheck %s --check-prefix=NONE
// NONE-NOT: wrap_
// NONE-NOT: --wrap=
