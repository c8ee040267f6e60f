// The loops that touch every byte of every run. They use AVX2 if the processor has it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace profpipe::instr::raw {

/// A mask must be a multiple of this many bytes long.
constexpr size_t kMaskAlignment = 64;

/// Whether two ranges of one size agree in the bits that `mask`, repeated, has set.
bool equal_under_mask(std::string_view a, std::string_view b, std::string_view mask);

/// The bitwise OR of 64-bit counters in the machine's byte order, which no counter exceeds.
uint64_t combined_bits(std::string_view counters);

/// Adds such counters to as many sums, which must not overflow.
void add_counters(std::span<uint64_t> sums, std::string_view counters);

}  // namespace profpipe::instr::raw
