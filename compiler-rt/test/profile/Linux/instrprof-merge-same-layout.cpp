// llvm-profdata adds the raw profiles of one program as whole arrays. In every
// mode, that gives what merging the indexed form of each run gives.

// REQUIRES: linux

// RUN: rm -rf %t && mkdir -p %t/.build-id/12 && cd %t
// DEFINE: %{flags} =
// DEFINE: %{read} =
// DEFINE: %{merge} = llvm-profdata merge --keep-vtable-symbols
// DEFINE: %{compare} = \
// DEFINE:   %clangxx -g -fPIE -pie -Wl,--build-id=0x1234 %{flags} %s -o main && \
// DEFINE:   cp main .build-id/12/34.debug && \
// DEFINE:   env LLVM_PROFILE_FILE=1.raw %run ./main && \
// DEFINE:   env LLVM_PROFILE_FILE=2.raw %run ./main x && \
// DEFINE:   env LLVM_PROFILE_FILE=3.raw %run ./main x x && \
// DEFINE:   %{merge} %{read} 1.raw -o 1.indexed && \
// DEFINE:   %{merge} %{read} 2.raw -o 2.indexed && \
// DEFINE:   %{merge} %{read} 3.raw -o 3.indexed && \
// DEFINE:   %{merge} -j 1 1.indexed 2.indexed 3.indexed -o want && \
// DEFINE:   %{merge} -j 1 %{read} 1.raw 2.raw 3.raw -o got && cmp got want

// REDEFINE: %{flags} = -fprofile-generate -mllvm -enable-vtable-value-profiling
// RUN: %{compare}
// RUN: llvm-profdata show --function=main --ic-targets --show-vtables got | FileCheck %s
// CHECK:      Indirect Target Results:
// CHECK-NEXT: _ZNK6Square5sidesEv, 40 ]
// CHECK-NEXT: _ZNK8Triangle5sidesEv, 20 ]
// CHECK-NEXT: VTable Results:
// CHECK-NEXT: _ZTV6Square, 40 ]
// CHECK-NEXT: _ZTV8Triangle, 20 ]

// REDEFINE: %{flags} = -O1 -fcs-profile-generate
// RUN: %{compare}
// REDEFINE: %{flags} = -fprofile-generate -mllvm -pgo-block-coverage
// RUN: %{compare}
// REDEFINE: %{flags} = -fprofile-generate -ftemporal-profile
// RUN: %{compare}
// REDEFINE: %{flags} = -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc
// RUN: %{compare}

// REDEFINE: %{flags} = -fprofile-instr-generate -mllvm -profile-correlate=binary
// REDEFINE: %{read} = --binary-file=main
// RUN: %{compare}
// REDEFINE: %{read} = --debug-file-directory=. --correlate=binary
// RUN: %{compare}
// REDEFINE: %{flags} = -fprofile-generate -mllvm -disable-vp -mllvm -profile-correlate=debug-info
// REDEFINE: %{read} = --debug-info=main
// RUN: %{compare}

// NOLINTBEGIN(misc-use-internal-linkage)
struct Shape {
  virtual int sides() const = 0;
};
struct Triangle : Shape {
  int sides() const override { return 3; }
};
struct Square : Shape {
  int sides() const override { return 4; }
};
// NOLINTEND(misc-use-internal-linkage)

int main(int Argc, char **) {
  Triangle T;
  Square S;
  const Shape *volatile Which = Argc > 1 && Argc < 3 ? (Shape *)&T : &S;
  int Sides = 0;
  for (int I = 0; I < 10 * Argc; ++I)
    Sides += Which->sides();
  return Sides == 0;
}
