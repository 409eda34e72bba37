// Coroutines that start on one thread and go on, all at once, on others.

// REQUIRES: linux-runtime
// RUN: %clangxx_profgen -std=c++20 -O2 %s -pthread -o %t
// RUN: env LLVM_PROFILE_FILE=%t.profraw %run %t
// RUN: %summary %t.profraw | FileCheck %s

// CHECK: hit=20000000.

#include <coroutine>
#include <thread>
#include <vector>

extern "C" inline void hit() { __asm__ volatile("" ::: "memory"); }

namespace {
// NOLINTBEGIN(readability-identifier-naming)
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};
// NOLINTEND(readability-identifier-naming)
} // namespace

static Task work() {
  for (int I = 0; I != 5000000; ++I) {
    if (I == 1)
      co_await std::suspend_always();
    hit();
  }
}

int main() {
  std::vector<std::jthread> Threads;
  for (int I = 0; I != 4; ++I)
    Threads.emplace_back(work().Handle);
}
