// Loops that are still under way when the profile is written keep their counts.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{flags} = -O2 -std=c++20 -pthread %s
// DEFINE: %{generate} =
// DEFINE: %{expect} =
// DEFINE: %{check} = rm -rf raw && \
// DEFINE:   %clangxx_pgogen=raw %{generate} %{flags} -o main && \
// DEFINE:   %{expect} %run ./main && llvm-profdata merge raw -o merged && \
// DEFINE:   %clangxx -fprofile-use=merged %{flags} -S -emit-llvm -o /dev/null \
// DEFINE:     -mllvm -print-after=pgo-instr-use 2>&1 | FileCheck %s

// REDEFINE: %{flags} = -O2 -std=c++20 -pthread %s -DEND=blocked
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -std=c++20 -pthread %s -DEND=spinning
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -std=c++20 -pthread %s -DEND=cancelled
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -std=c++20 -pthread %s -DEND=exited
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -std=c++20 -pthread %s -DEND=suspended
// RUN: %{check}

// In continuous mode even a loop without a call may be killed.
// REDEFINE: %{flags} = -O2 -std=c++20 -pthread %s -DEND=killed
// REDEFINE: %{generate} = -fprofile-continuous -mllvm -disable-vp
// REDEFINE: %{expect} = not --crash
// RUN: %{check}

// CHECK: !{!"branch_weights", i32 250, i32 750}

#include <coroutine>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

static volatile int Sink, Other;
static volatile bool Arrived, Released;

template <class StepT> __attribute__((noinline)) static void work(StepT Step) {
  for (int I = 0; I < 5000; ++I) {
    if (I % 4 == 0)
      Other = 1;
    else
      Sink = 2;
    Step(I);
  }
  Sink = 3;
}

template <void (*Stop)()> static pthread_t startThread() {
  pthread_t Thread;
  auto Run = [](void *) -> void * {
    work([](int I) {
      if (I == 999) {
        Arrived = true;
        Stop();
      }
    });
    return nullptr;
  };
  pthread_create(&Thread, nullptr, Run, nullptr);
  while (!Arrived)
    usleep(1000);
  return Thread;
}

static void block() { pause(); }
static void quit() { pthread_exit(nullptr); }
static void spin() {
  while (!Released) {
  }
}

static void blocked() { startThread<block>(); }
static void spinning() { startThread<spin>(); }
static void exited() { pthread_join(startThread<quit>(), nullptr); }
static void cancelled() {
  pthread_t Thread = startThread<block>();
  pthread_cancel(Thread);
  pthread_join(Thread, nullptr);
}

static void killed() {
  // The loop runs into a page that it may not write to.
  long Page = sysconf(_SC_PAGESIZE);
  char *Guard = (char *)mmap(nullptr, 2 * Page, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) +
                Page;
  mprotect(Guard, Page, PROT_NONE);
  work([Guard](int I) { *(volatile char *)(Guard - 999 + I) = 0; });
}

// NOLINTBEGIN(readability-identifier-naming)
namespace {
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};
} // namespace
// NOLINTEND(readability-identifier-naming)

static Task coroutine() {
  for (int I = 0; I < 5000; ++I) {
    if (I % 4 == 0)
      Other = 1;
    else
      Sink = 2;
    co_await std::suspend_always();
  }
}

static void suspended() {
  Task T = coroutine();
  for (int I = 0; I < 1000; ++I)
    T.Handle.resume();
}

#ifndef END
#  define END blocked
#endif

int main() {
  END();
  return 0;
}
