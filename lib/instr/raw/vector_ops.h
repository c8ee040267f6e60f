// The loops that touch every byte of every run. They use AVX2 if the processor has it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace profpipe::instr::raw {

/// A mask must be a multiple of this many bytes long.
constexpr size_t kMaskAlignment = 64;

/// Whether two ranges of one size agree in the bits that `mask`, repeated, has set.
bool equal_under_mask(std::string_view a, std::string_view b, std::string_view mask);

/// What one pass over a run's counters finds. They are 64-bit words in the machine's byte order.
struct CounterScan {
  uint64_t bound = 0;  // Their bitwise OR, which no counter exceeds.

  /// A run reaches little of its program, so only the groups of counters that are not all zero are
  /// added. That also spares the sums, which the threads pull from each other's caches.
  std::vector<uint32_t> groups;
};

CounterScan scan_counters(std::string_view counters);

/// Adds counters to as many sums, which must not overflow.
void add_counters(std::span<uint64_t> sums, std::string_view counters, const CounterScan& scan);

}  // namespace profpipe::instr::raw
