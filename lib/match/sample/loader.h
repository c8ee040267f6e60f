// What clang's sample loader will read of a profile.
#pragma once

#include "match/program/anchor.h"
#include "match/state.h"
#include "sample/profile.h"

namespace profpipe::match {

/// Renames the parts of coroutines to the function under which the loader looks for their samples.
/// Returns whether any name changed, in which case the profile may hold a function twice.
bool fold_parts(sample::Profile& profile, names::Pool& pool);

/// Whether the loader reads a top-level record of this name.
bool reads_record(const MatchState& state, Name name);

/// Whether the loader reads the count at a location of a function, once it has found the function's
/// samples. If the symbols are of optimized code, or are only names, this is an estimate.
bool reads_location(const MatchState& state, Name name, Location location, bool is_top_level);

}  // namespace profpipe::match
