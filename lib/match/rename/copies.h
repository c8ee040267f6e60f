// Finds the new functions that began as a copy of one that still exists, as a fast path or a
// version for one type does. Some callers now call the copy in place of the original, so the
// original was split.
#pragma once

#include "match/rename/overrides.h"
#include "match/state.h"

namespace profpipe::match {

/// Adds each copy as a further successor of its original. All other pairs must have been made.
void pair_copies(MatchState& state, const Overrides& overrides, float min_confidence);

}  // namespace profpipe::match
