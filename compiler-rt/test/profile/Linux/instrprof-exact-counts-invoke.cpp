// Each invoke gets its own weights, when several share a landing pad and when
// one passes control from a coroutine.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clangxx_pgogen=raw -O2 -std=c++20 %s -o main && %run ./main
// RUN: llvm-profdata merge raw -o merged
// RUN: %clangxx -fprofile-use=merged -O2 -std=c++20 %s -S -emit-llvm -o /dev/null \
// RUN:   -mllvm -print-after=pgo-instr-use 2>&1 | FileCheck %s

// CHECK:      invoke void @llvm.coro.await.suspend.handle(
// CHECK-NEXT: !prof ![[TRANSFER:[0-9]+]]
// CHECK-DAG:  ![[TRANSFER]] = !{!"branch_weights", i32 77, i32 0}
// CHECK-DAG:  !{!"branch_weights", i32 500, i32 0}
// CHECK-DAG:  !{!"branch_weights", i32 100, i32 400}

#include <coroutine>

static volatile int Sink;

__attribute__((noinline)) static void throwIf(bool Condition) {
  if (Condition)
    throw 1;
}

namespace {
struct Guard {
  ~Guard() { Sink = 1; }
};

// NOLINTBEGIN(readability-identifier-naming)
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

struct Transfer : std::suspend_always {
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> Self) {
    return Self;
  }
};
// NOLINTEND(readability-identifier-naming)
} // namespace

__attribute__((noinline)) static void work(int I) {
  throwIf(I < 500);
  Guard G;
  throwIf(I < 0);
  throwIf(I < 900);
}

static Task coroutine() {
  for (int I = 0; I < 77; ++I)
    co_await Transfer();
}

int main() {
  for (int I = 0; I < 1000; ++I) {
    try {
      work(I);
    } catch (int) {
    }
  }
  coroutine();
  return 0;
}
