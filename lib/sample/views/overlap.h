// How alike two sample profiles are, and where they part.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sample/profile.h"
#include "stream/writer.h"
#include "support/error.h"

namespace profpipe::sample {

struct Overlap {
  struct Counts {
    uint64_t before = 0;
    uint64_t after = 0;
  };

  struct Change {
    Name name = Name::kNone;
    Counts samples;     // On the lines of the function and of what was inlined into it.
    double points = 0;  // What its share of the profile gained, in percent.
  };

  Counts samples;

  // In percent, over all lines with their inlining. The first sums the lesser of the two shares,
  // so the lengths of the runs play no part. The second is llvm-profdata's "sample overlap": the
  // lesser counts over the greater.
  double by_share = 0;
  double by_count = 0;

  std::vector<Change> changes;  // The largest gain first, and the largest loss last.
};

/// Both profiles have their names in `pool`. It keeps the `top` gains and losses.
Overlap overlap(const Profile& before, const Profile& after, const names::Pool& pool, size_t top);

/// The sample-overlap and sample-change records.
void write_overlap(const Overlap& overlap, const names::Pool& pool, stream::Writer& writer);

std::string format_overlap(const Overlap& overlap, const names::Pool& pool, const Warn& warn);

}  // namespace profpipe::sample
