#include <stdio.h>

static int step(int n) {
  if (n % 2 == 0)
    return n / 2;
  return 3 * n + 1;
}

int length(int n) {
  int steps = 0;
  for (; n != 1; ++steps)
    n = step(n);
  return steps;
}

int main(void) {
  long sum = 0;
  for (int n = 1; n < 10000; ++n)
    sum += length(n);
  printf("%ld\n", sum);
}
