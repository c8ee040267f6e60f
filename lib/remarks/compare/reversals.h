// Finds the places at which a pass decided one way in the old build and the other in the new.
//
// Fingerprints miss this when two places of one function swap outcomes, since each build then has
// one "vectorized loop" and one "loop not vectorized". The remarks at such a place get a number of
// their own, so that they cannot be taken for those at the other.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "remarks/compare/fingerprint.h"
#include "remarks/compare/line_map.h"

namespace profpipe::remarks {

/// For each build and each remark of its set, the number of the reversal that the remark reports or
/// explains, or 0.
using Reversals = std::array<std::vector<uint32_t>, 2>;

/// Places are paired by the diff, and loops also by their order or their reasons. Each pair becomes
/// an anchor of `lines`.
Reversals find_reversals(const std::array<const Set*, 2>& builds, const FileMap& files,
                         Fingerprinter& fingerprinter, LineMap& lines);

}  // namespace profpipe::remarks
