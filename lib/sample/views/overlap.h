// Measures how similar two sample profiles are, and finds the functions that differ most.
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
    Counts samples;     // The samples on the lines of the function and its inlinees.
    double points = 0;  // The gain in its share of the profile, in percentage points.
  };

  Counts samples;

  // Both overlaps are percentages over all lines, which are distinguished by inline stack.
  // `by_share` sums the smaller of each line's two shares, so the lengths of the runs do not
  // matter. `by_count` is llvm-profdata's "sample overlap": the sum of the smaller counts divided
  // by the sum of the larger.
  double by_share = 0;
  double by_count = 0;

  std::vector<Change> changes;  // The largest gain first, and the largest loss last.
};

/// Gives a Rust function one name in both profiles, if only its hashes differ.
void unify_rust_names(Profile& before, Profile& after, const names::Pool& pool, const Warn& warn);

/// Both profiles must have their names in `pool`. The result lists the `top` largest gains and
/// losses.
Overlap overlap(const Profile& before, const Profile& after, const names::Pool& pool, size_t top);

/// Writes the sample-overlap and sample-change records.
void write_overlap(const Overlap& overlap, const names::Pool& pool, stream::Writer& writer);

std::string format_overlap(const Overlap& overlap, const names::Pool& pool, const Warn& warn);

}  // namespace profpipe::sample
