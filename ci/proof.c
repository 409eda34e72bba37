// ci/build ends by training and optimising this program. It checks that
// collatzSteps comes out with an entry count of 1000.

#include <stdio.h>

__attribute__((noinline)) static unsigned collatzSteps(unsigned long N) {
  unsigned Steps = 0;
  for (; N != 1; ++Steps)
    N = N % 2 ? 3 * N + 1 : N / 2;
  return Steps;
}

int main(void) {
  unsigned Total = 0;
  for (unsigned long N = 1; N <= 1000; ++N)
    Total += collatzSteps(N);
  printf("%u\n", Total);
  return 0;
}
