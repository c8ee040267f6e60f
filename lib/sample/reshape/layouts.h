// Converts between context-sensitive, nested and flat profile layouts by llvm-profdata's rules.
// Each conversion takes a sorted profile without conflicts, and returns functions that still have
// to be summed.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sample/profile.h"

namespace profpipe::sample {

/// Estimates the entry count of each body as LLVM does, from the count at its first location.
std::vector<uint64_t> estimate_entries(const Function& function);

/// Turns each inlinee into a top-level function and a call, and each context into its leaf
/// function. Unless the profile had contexts, the caller must recompute the head counts.
std::vector<Function> flatten(Profile profile);

/// Inlines each context into the context of its caller, if the profile has one. With
/// `copies_into_base`, an inlined context is also added to its function's top-level profile.
std::vector<Function> nest(Profile profile, bool copies_into_base);

/// Which contexts are cold, and what becomes of them.
struct ColdContexts {
  bool merges = false;
  bool trims = false;
  size_t depth = 1;

  /// The threshold is `count` if that is given, and otherwise the least count of the lines that
  /// make up `cutoff` millionths of the samples.
  uint64_t cutoff = 999'999;
  std::optional<uint64_t> count;

  bool operator==(const ColdContexts&) const = default;
};

/// Removes the contexts whose total is below the threshold. With `merges`, they are truncated to
/// their last `depth` frames and put back. With `trims` as well, they are put back only if their
/// merged total is no longer cold. `by_leaf` is the parameter of summarize().
std::vector<Function> fold_cold_contexts(Profile profile, const ColdContexts& how, bool by_leaf);

}  // namespace profpipe::sample
