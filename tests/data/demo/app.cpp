#include <cstdio>
#include <cstdlib>

namespace hail {

static long step(long n) {
  if (n % 2 == 0)
    return n / 2;
  return 3 * n + 1;
}

__attribute__((noinline)) int length(long n) {
  int steps = 0;
  for (; n != 1; ++steps)
    n = step(n);
  return steps;
}

}  // namespace hail

int main(int argc, char** argv) {
  long sum = 0, end = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 10000;
  for (long n = 1; n < end; ++n)
    sum += hail::length(n);
  std::printf("%ld\n", sum);
}
