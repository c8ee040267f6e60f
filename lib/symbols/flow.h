// Recovers how often each block and edge ran from the few that have counters.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <span>
#include <vector>

#include "symbols/counter_layout.h"

namespace profpipe::symbols {

/// The counts of a function, in the order of its layout's blocks and their edges.
struct Flow {
  std::vector<uint64_t> blocks;
  std::vector<llvm::SmallVector<uint64_t, 2>> edges;

  uint64_t entries() const { return blocks.front(); }
};

/// Solves the flow as clang does: what enters a block leaves it, and a difference that would be
/// negative, as after a longjmp, is 0. There must be as many counters as the layout has.
Flow solve_flow(const CounterLayout& layout, std::span<const uint64_t> counters);

}  // namespace profpipe::symbols
