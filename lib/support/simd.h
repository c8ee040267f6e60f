// Scanning 16 bytes at a time, with the compiler's vector types, which work on any processor.
#pragma once

#include <llvm/Support/Endian.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string_view>

namespace profpipe::simd {

/// The bytes are signed, so non-ASCII bytes are negative. A comparison gives -1 or 0 for each byte.
using Block = signed char __attribute__((vector_size(16)));

inline Block load_block(const char* bytes) {
  Block block;
  std::memcpy(&block, bytes, sizeof block);
  return block;
}

/// Tests each byte for the range `low` to `high`. Shifting the range down to the smallest signed
/// values lets one comparison check both bounds.
inline Block within(Block bytes, char low, char high) {
  using Unsigned = unsigned char __attribute__((vector_size(sizeof(Block))));
  const Unsigned moved = std::bit_cast<Unsigned>(bytes) + static_cast<unsigned char>(128 - low);
  return std::bit_cast<Block>(moved) < static_cast<signed char>(high - low + 1 - 128);
}

/// Returns the index of the first byte for which a comparison holds, or 16 if there is none.
inline size_t first_set(Block mask) {
#ifdef __SSE2__
  return std::countr_zero(static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(mask))) |
                          1U << 16);
#else
  const auto* bytes = reinterpret_cast<const char*>(&mask);
  const uint64_t low = llvm::support::endian::read64le(bytes);
  const uint64_t high = llvm::support::endian::read64le(bytes + 8);
  return (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
#endif
}

/// Returns the value of eight decimal digits. Each step joins neighbouring groups of digits.
inline uint64_t eight_digits(const char* digits) {
  uint64_t groups = llvm::support::endian::read64le(digits) & 0x0f0f0f0f0f0f0f0f;
  groups = (groups * 10 + (groups >> 8)) & 0x00ff00ff00ff00ff;
  groups = (groups * 100 + (groups >> 16)) & 0x0000ffff0000ffff;
  return (groups * 10'000 + (groups >> 32)) & 0xffffffff;
}

inline size_t count_lines(std::string_view text) {
  size_t count = 0;
  for (constexpr size_t kRun = 8 * sizeof(Block); text.size() >= kRun; text.remove_prefix(kRun)) {
    Block counts = {};
#pragma GCC unroll 8
    for (size_t i = 0; i < kRun; i += sizeof(Block)) counts -= load_block(&text[i]) == '\n';
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(counts);
    count += (halves[0] + halves[1]) * 0x0101010101010101 >> 56;  // Adds the eight bytes.
  }
  return count + std::ranges::count(text, '\n');
}

}  // namespace profpipe::simd
