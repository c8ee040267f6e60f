// Identifies a remark across builds. Two remarks have the same fingerprint if they say the same
// thing about the same code.
#pragma once

#include <cstdint>
#include <utility>

#include "remarks/remark.h"

namespace profpipe::remarks {

/// A fingerprint is stored as a 128-bit hash, because its text would consist mostly of long names.
using Fingerprint = std::pair<uint64_t, uint64_t>;

/// The fingerprint leaves out everything that an unrelated edit changes: lines, columns, hotness,
/// and the numbers that compilers give to clones and lambdas. `with_numbers` includes numeric
/// arguments such as costs.
Fingerprint fingerprint(const Remark& remark, bool with_numbers);

}  // namespace profpipe::remarks
