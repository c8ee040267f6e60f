// Converts between context-sensitive, nested and flat profile layouts by llvm-profdata's rules.
// Each conversion takes a sorted profile without conflicts, and returns functions that still have
// to be summed.
#pragma once

#include <cstdint>
#include <vector>

#include "sample/profile.h"

namespace profpipe::sample {

/// Estimates the entry count of each body as LLVM does, from the count at its first location.
std::vector<uint64_t> estimate_entries(const Function& function);

/// Turns each inlinee into a top-level function and a call, and each context into its leaf
/// function. Unless the profile had contexts, the caller must recompute the head counts.
std::vector<Function> flatten(Profile profile);

/// Inlines each context into the context of its caller, if the profile has one.
std::vector<Function> nest(Profile profile);

/// Removes the contexts whose total is below the cold count threshold. With `merges`, they are
/// truncated to their last `depth` frames and put back. With `trims` as well, they are put back
/// only if their merged total is no longer cold.
std::vector<Function> fold_cold_contexts(Profile profile, bool merges, bool trims, size_t depth);

}  // namespace profpipe::sample
