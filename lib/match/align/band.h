// Chooses which new items each old item of a large function is compared with.
#pragma once

#include <cstddef>
#include <vector>

#include "match/align/sides.h"

namespace profpipe::match {

/// For each old item, the first of the `width` new items around its likely place. The results
/// ascend, and `width` must not exceed the number of new items.
std::vector<size_t> band_starts(const Sides& sides, size_t width);

}  // namespace profpipe::match
