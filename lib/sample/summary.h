#pragma once

#include <cstdint>
#include <vector>

#include "sample/profile.h"

namespace profpipe::sample {

/// The figures from which LLVM decides what is hot. They describe line counts, at every depth.
struct Summary {
  struct Cutoff {
    uint32_t share;      // Of the total, in millionths.
    uint64_t min_count;  // Lines with this count or more make up that share,
    uint64_t lines;      // and there are this many.
  };

  uint64_t total = 0;  // Wraps at 2^64, as LLVM's does.
  uint64_t max_count = 0;
  uint64_t max_head = 0;
  uint64_t lines = 0;
  uint64_t functions = 0;
  std::vector<Cutoff> cutoffs;
};

Summary summarize(const Profile& profile);

}  // namespace profpipe::sample
