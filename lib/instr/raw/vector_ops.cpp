#include "instr/raw/vector_ops.h"

#include <algorithm>
#include <cstring>

namespace profpipe::instr::raw {
namespace {

/// Four counters at any address. Without AVX2, the compiler makes two instructions of each one.
using Words [[gnu::vector_size(32), gnu::aligned(1), gnu::may_alias]] = uint64_t;

[[gnu::always_inline]] inline const Words* words_at(const char* bytes) {
  return reinterpret_cast<const Words*>(bytes);
}

uint64_t word_at(const char* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Runs `kLoop`, compiled a second time for AVX2 if the processor has that.
template <auto kLoop, typename... Arguments>
auto dispatch(Arguments... arguments) {
#ifdef __x86_64__
  struct WithAvx2 {
    [[gnu::target("avx2")]] static auto run(Arguments... arguments) { return kLoop(arguments...); }
  };
  if (__builtin_cpu_supports("avx2")) return WithAvx2::run(arguments...);
#endif
  return kLoop(arguments...);
}

[[gnu::always_inline]] inline bool compare_loop(std::string_view a, std::string_view b,
                                                std::string_view mask) {
  Words differences = {};
  size_t start = 0;
  for (; start + mask.size() <= a.size(); start += mask.size()) {
    for (size_t i = 0; i < mask.size(); i += kMaskAlignment) {
      const Words* x = words_at(&a[start + i]);
      const Words* y = words_at(&b[start + i]);
      const Words* bits = words_at(&mask[i]);
      differences |= ((x[0] ^ y[0]) & bits[0]) | ((x[1] ^ y[1]) & bits[1]);
    }
  }
  uint64_t any = differences[0] | differences[1] | differences[2] | differences[3];
  for (size_t i = start; i < a.size(); ++i) any |= (a[i] ^ b[i]) & mask[i - start];
  return any == 0;
}

[[gnu::always_inline]] inline uint64_t or_loop(std::string_view counters) {
  Words bits = {};
  size_t i = 0;
  for (; i + 2 * sizeof(Words) <= counters.size(); i += 2 * sizeof(Words))
    bits |= words_at(&counters[i])[0] | words_at(&counters[i])[1];
  uint64_t all = bits[0] | bits[1] | bits[2] | bits[3];
  for (; i < counters.size(); i += sizeof all) all |= word_at(&counters[i]);
  return all;
}

[[gnu::always_inline]] inline void add_loop(std::span<uint64_t> sums, std::string_view counters) {
  constexpr size_t kStep = sizeof(Words) / sizeof(uint64_t);
  size_t i = 0;
  for (; i + kStep <= sums.size(); i += kStep)
    *reinterpret_cast<Words*>(&sums[i]) += *words_at(&counters[8 * i]);
  for (; i < sums.size(); ++i) sums[i] += word_at(&counters[8 * i]);
}

}  // namespace

bool equal_under_mask(std::string_view a, std::string_view b, std::string_view mask) {
  return dispatch<compare_loop>(a, b, mask);
}

uint64_t combined_bits(std::string_view counters) { return dispatch<or_loop>(counters); }

void add_counters(std::span<uint64_t> sums, std::string_view counters) {
  dispatch<add_loop>(sums, counters);
}

}  // namespace profpipe::instr::raw
