#pragma once

#include "match/align/sides.h"

namespace profpipe::match {

/// How the old anchors disagree with the new ones if nothing is moved.
struct Mismatches {
  size_t strays = 0;       // Locations that are gone, and calls that are gone from theirs.
  size_t other_calls = 0;  // Calls that were replaced by a call of another function.
  size_t others = 0;       // Locations that gained a call or whose opcodes changed.
  size_t gone = 0;         // The strays whose location is gone.
};

/// There are none if they are only calls that optimization has hidden.
Mismatches find_mismatches(const Sides& sides, const Path& unmoved);

}  // namespace profpipe::match
