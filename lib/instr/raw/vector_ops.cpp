#include "instr/raw/vector_ops.h"

#include <algorithm>
#include <cstring>

namespace profpipe::instr::raw {
namespace {

/// Four counters at any address. Without AVX2, the compiler makes two instructions of each one.
using Words [[gnu::vector_size(32), gnu::aligned(1), gnu::may_alias]] = uint64_t;

constexpr size_t kGroupBytes = 4 * sizeof(Words);
constexpr size_t kGroupSize = kGroupBytes / sizeof(uint64_t);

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

[[gnu::always_inline]] inline CounterScan scan_loop(std::string_view counters) {
  const size_t group_count = counters.size() / kGroupBytes;
  CounterScan scan{0, std::vector<uint32_t>(group_count)};
  uint32_t* next = scan.groups.data();
  uint64_t bound = 0;
  for (size_t group = 0; group < group_count; ++group) {
    const Words* words = words_at(&counters[group * kGroupBytes]);
    const Words bits = words[0] | words[1] | words[2] | words[3];
    const uint64_t any = bits[0] | bits[1] | bits[2] | bits[3];
    bound |= any;
    *next = group;
    next += any != 0 ? 1 : 0;
  }
  for (size_t i = group_count * kGroupBytes; i < counters.size(); i += sizeof bound)
    bound |= word_at(&counters[i]);
  scan.bound = bound;
  scan.groups.resize(next - scan.groups.data());
  return scan;
}

[[gnu::always_inline]] inline void add_loop(std::span<uint64_t> sums, std::string_view counters,
                                            std::span<const uint32_t> groups) {
  for (const size_t group : groups) {
    const Words* words = words_at(&counters[group * kGroupBytes]);
    for (size_t i = 0; i < kGroupBytes / sizeof(Words); ++i)
      reinterpret_cast<Words*>(&sums[group * kGroupSize])[i] += words[i];
  }
  for (size_t i = sums.size() - sums.size() % kGroupSize; i < sums.size(); ++i)
    sums[i] += word_at(&counters[8 * i]);
}

}  // namespace

bool equal_under_mask(std::string_view a, std::string_view b, std::string_view mask) {
  return dispatch<compare_loop>(a, b, mask);
}

CounterScan scan_counters(std::string_view counters) { return dispatch<scan_loop>(counters); }

void add_counters(std::span<uint64_t> sums, std::string_view counters, const CounterScan& scan) {
  dispatch<add_loop>(sums, counters, std::span(scan.groups));
}

}  // namespace profpipe::instr::raw
