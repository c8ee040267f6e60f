// Sorts as many lists of random numbers as its argument says. It has inlined functions, a line that
// never runs, and direct, indirect, tail and library calls.
#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

enum { kSize = 24, kKept = 1 << 16 };

unsigned medians[kKept];  // Filling this causes page faults.

unsigned next_random(unsigned state);

static void insert(unsigned* list, int end, unsigned value) {
  for (; end > 0 && list[end - 1] > value; --end)
    list[end] = list[end - 1];
  list[end] = value;
}

NOINLINE void insertion_sort(unsigned* list, int size) {
  for (int i = 1; i < size; ++i)
    insert(list, i, list[i]);
}

NOINLINE void sort_all_but_first(unsigned* list, int size) {
  list[0] = 0;
  insertion_sort(list + 1, size - 1);
}

void (*volatile sorts[])(unsigned*, int) = {insertion_sort, sort_all_but_first};

NOINLINE int is_sorted(const unsigned* list, int size) {
  for (int i = 1; i < size; ++i) {
    if (list[i - 1] > list[i])
      return 0;
  }
  return 1;
}

NOINLINE void sort_lists(int count) {
  unsigned list[kSize];
  unsigned state = 1;
  for (int n = 0; n < count; ++n) {
    for (int i = 0; i < kSize; ++i)
      list[i] = state = next_random(state);
    sorts[n % 2](list, kSize);
    medians[n % kKept] = list[kSize / 2];
    if (!is_sorted(list, kSize)) {
      printf("list %d is not sorted\n", n);
    }
  }
}

int main(int argc, char** argv) {
  sort_lists(argc > 1 ? atoi(argv[1]) : 1);
  return 0;
}
