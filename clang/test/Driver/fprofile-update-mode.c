// DEFINE: %{driver} = %clang -### -c %s --target=x86_64-linux
// DEFINE: %{is} = 2>&1 | FileCheck %s -DMODE

// RUN: %{driver} -fprofile-generate %{is}=thread
// RUN: %{driver} -fcs-profile-generate %{is}=thread
// RUN: %{driver} -fprofile-instr-generate --target=aarch64-linux %{is}=thread
// RUN: %{driver} -fprofile-generate -fprofile-update=single %{is}=single
// RUN: %{driver} -fprofile-generate -fprofile-update=prefer-atomic %{is}=atomic
// CHECK: "-mllvm" "-instrprof-update=[[MODE]]"

// DEFINE: %{none} = 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %{driver} %{none}
// RUN: %{driver} -fprofile-generate -ffreestanding %{none}
// RUN: %{driver} -fprofile-generate -nostdlib %{none}
// RUN: %{driver} -fprofile-generate -noprofilelib %{none}
// RUN: %{driver} -fprofile-generate -mcmodel=kernel %{none}
// RUN: %{driver} -fprofile-generate -D__KERNEL__ %{none}
// RUN: %{driver} -fprofile-generate --target=x86_64-darwin %{none}
// RUN: %{driver} -fprofile-generate --target=x86_64-freebsd %{none}
// RUN: %{driver} -fprofile-generate --target=aarch64-linux-android %{none}
// RUN: %{driver} -fprofile-generate --target=amdgcn-amd-amdhsa -nogpulib %{none}
// NONE:     "-cc1"
// NONE-NOT: instrprof-update
