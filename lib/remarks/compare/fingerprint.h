// What two builds' remarks share if they say the same thing about the same code.
#pragma once

#include <cstdint>
#include <utility>

#include "remarks/remark.h"

namespace profpipe::remarks {

/// A hash of 128 bits, since as text it is mostly long names.
using Fingerprint = std::pair<uint64_t, uint64_t>;

/// Left out is all that an edit elsewhere changes: lines, columns, hotness, and the numbers that
/// compilers give to copies and lambdas. `with_numbers` keeps arguments such as costs.
Fingerprint fingerprint(const Remark& remark, bool with_numbers);

}  // namespace profpipe::remarks
