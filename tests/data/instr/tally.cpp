// Counts the words, numbers and marks in a made-up text. The tests of match edit it with sed.
#include <cstdio>
#include <cstring>

#define KEEP __attribute__((noinline))

namespace v1 {

struct Tally {
  long words = 0;
  long numbers = 0;
  long marks = 0;
  char last[64] = {};
};

using Handler = void (*)(Tally&, const char*, int);

KEEP void on_word(Tally& tally, const char* text, int size) {
  std::memcpy(tally.last, text, size);
  ++tally.words;
}

KEEP void on_number(Tally& tally, const char* /*text*/, int size) { tally.numbers += size; }

KEEP static void complain(char c) { std::printf("unexpected %c\n", c); }

KEEP static int span(const char* text, char low, char high) {
  int size = 0;
  while (text[size] >= low && text[size] <= high)
    ++size;
  return size;
}

KEEP void mark(Tally& tally, char c) {
  switch (c) {
    case ' ': break;
    case ',': tally.marks += 1; break;
    case '.': tally.words *= 3; break;
    default: complain(c);
  }
}

Handler volatile handlers[2] = {on_word, on_number};

KEEP void scan(Tally& tally, const char* text) {
  while (*text != 0) {
    // A step of the scan.
    const bool is_number = *text >= '0' && *text <= '9';
    const int size = is_number ? span(text, '0', '9') : span(text, 'a', 'z');
    if (size > 0) {
      handlers[is_number](tally, text, size);
      text += size;
    } else {
      mark(tally, *text++);
    }
  }
}

}  // namespace v1

int main() {
  v1::Tally tally;
  for (int i = 0; i < 1000; ++i) {
    tally.words = 0;
    v1::scan(tally, "the quick brown fox, aged 12, jumps over a lazy dog.");
  }
  std::printf("%ld %ld %ld\n", tally.words, tally.numbers, tally.marks);
}
