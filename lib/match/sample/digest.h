// Lets a second run recognize a profile that is already repaired.
//
// Repairing it again would not leave it as it is. A diff would move its lines twice, and the pairs
// and estimates of the first run would pass for evidence. So a repaired profile carries a digest of
// itself, the build and the options. Any change to one of those makes the digest void.
#pragma once

#include "match/match.h"
#include "match/program/build.h"
#include "sample/profile.h"

namespace profpipe::match {

/// Covers the functions and their counts, but not the symbol list.
uint64_t digest_of(const sample::Profile& profile, const names::Pool& pool);

/// Combines that with everything else that decides what a repair does to a profile that fits.
uint64_t digest_of_repair(uint64_t profile, const Build& build, const Options& options);

}  // namespace profpipe::match
