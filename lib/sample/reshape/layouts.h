// The same samples in other trees, by llvm-profdata's rules. Each takes a sorted profile with no
// conflicts, and gives functions that still have to be summed.
#pragma once

#include <cstdint>
#include <vector>

#include "sample/profile.h"

namespace profpipe::sample {

/// LLVM's guess at how often each body was entered: the count at its first location.
std::vector<uint64_t> estimate_entries(const Function& function);

/// Each inlinee becomes a function and a call, and each context its last function. Heads are then
/// stale, unless there were contexts.
std::vector<Function> flatten(Profile profile);

/// Each context is inlined into its caller's, if the profile has that.
std::vector<Function> nest(Profile profile);

/// Takes out the contexts with fewer samples than a cold line has. If `merges`, they are summed by
/// their last `depth` frames and put back; if it also `trims`, only those that are not cold then.
std::vector<Function> fold_cold_contexts(Profile profile, bool merges, bool trims, size_t depth);

}  // namespace profpipe::sample
