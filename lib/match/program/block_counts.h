// What the control flow of a new function implies about the counts of its blocks.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <vector>

#include "match/program/anchor.h"

namespace profpipe::match {

/// A count for each block of a function, where one is known.
using BlockCounts = std::vector<std::optional<uint64_t>>;

/// The difference between two counts as a share of the larger.
float relative_gap(uint64_t a, uint64_t b);

/// Records a count for the block at a location. As in the sample loader, the largest count wins,
/// and that of a mere jump is not read, since the optimizer merges the jumps of several blocks.
void record_count(BlockCounts& counts, const symbols::LocationTable& locations, Location location,
                  uint64_t count);

/// For each block, whether it or a block that it dominates contains a call.
std::vector<bool> blocks_with_calls(const symbols::LocationTable& locations);

/// For each block, whether it can run more than once for each entry of the function.
std::vector<bool> blocks_in_loops(llvm::ArrayRef<symbols::Block> blocks);

/// For each block, whether it appears to be a case of a switch: it is one of many children of its
/// parent that each have a small probability.
std::vector<bool> cases_of_switches(const symbols::LocationTable& locations);

/// For each block, whether the compiler expects it or a block that dominates it never to run, as
/// after a throw or a __builtin_expect.
std::vector<bool> unlikely_blocks(llvm::ArrayRef<symbols::Block> blocks);

/// For each block, the least count that explains those that are known in it and in the blocks that
/// it dominates. The cases of a switch add up, and a loop shows only whether its parent ran at all.
BlockCounts least_counts(BlockCounts known, const symbols::LocationTable& locations,
                         const std::vector<bool>& is_case);

/// For each block, its known count or else the highest that the blocks which dominate it allow.
/// Nothing limits a loop, unless it was never reached.
BlockCounts highest_counts(BlockCounts known, llvm::ArrayRef<symbols::Block> blocks);

}  // namespace profpipe::match
