#pragma once

#include <cstdint>
#include <vector>

#include "kind/cutoffs.h"
#include "sample/profile.h"

namespace profpipe::sample {

/// LLVM's profile summary, from which it decides what is hot. It covers line counts at every depth.
struct Summary {
  uint64_t total = 0;  // Wraps at 2^64, as LLVM's does.
  uint64_t max_count = 0;
  uint64_t max_head = 0;
  uint64_t lines = 0;
  uint64_t functions = 0;
  std::vector<kind::Cutoff> cutoffs;
};

/// With `by_leaf`, as by default in LLVM, contexts are first summed for each leaf function.
Summary summarize(const Profile& profile, bool by_leaf = true);

}  // namespace profpipe::sample
