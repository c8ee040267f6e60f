// LLVM's "detailed summary", from which the compiler decides which counts are hot and which cold.
#pragma once

#include <cstdint>
#include <vector>

namespace profpipe::kind {

/// The largest `counts` counts, which are all at least `min_count`, make up `share` of the total.
struct Cutoff {
  uint32_t share;  // In millionths.
  uint64_t min_count;
  uint64_t counts;
};

/// Sorts `counts`, and gives a cutoff for each of LLVM's shares. `total` is their sum, which may
/// have wrapped as LLVM's does. Counts of 0 may be left out.
std::vector<Cutoff> cutoffs_of(std::vector<uint64_t>& counts, uint64_t total);

}  // namespace profpipe::kind
