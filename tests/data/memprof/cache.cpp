// One wrapper of new serves memory that is kept untouched, and memory that is busy and soon freed.
#include <unistd.h>

#include <cstdlib>

#define KEEP __attribute__((noinline))

void* volatile kept;

KEEP char* make_buffer(size_t size) { return new char[size]; }
KEEP char* make_archive(size_t size) { return new char[size]; }
KEEP void* make_raw(size_t size) { return std::malloc(size); }

KEEP void use_and_free(char* buffer, size_t size) {
  for (size_t i = 0; i < 50 * size; ++i)
    static_cast<volatile char*>(buffer)[i % size] = 1;
  delete[] buffer;
}

int main() {
  kept = make_buffer(9000);
  kept = make_archive(4000);
  kept = make_raw(500);
  use_and_free(make_buffer(1000), 1000);
  usleep(1100 * 1000);
}
