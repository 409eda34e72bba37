// DEFINE: %{driver} = %clang -### -c %s -fprofile-generate -fprofile-continuous

// RUN: %{driver} --target=x86_64-linux 2>&1 | FileCheck %s
// CHECK: "-fprofile-update=atomic"

// RUN: %{driver} --target=x86_64-linux -fprofile-update=single 2>&1 | FileCheck %s --check-prefix=PLAIN
// RUN: %{driver} --target=x86_64-darwin 2>&1 | FileCheck %s --check-prefix=PLAIN
// PLAIN-NOT: "-fprofile-update=atomic"
