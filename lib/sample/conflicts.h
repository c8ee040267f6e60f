// Bodies of one function with different CFG checksums. Their probe ids mean different blocks, so
// they are never added. A stream holds them all; a native profile has room for one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/error.h"
#include "sample/profile.h"

namespace profpipe::sample {

enum class OnConflict : uint8_t {
  kHeaviest,  // The largest total stays; of equals, the smaller checksum.
  kFirst,     // LLVM's rule: the first stays, and if its checksum is 0 the second is added to it.
  kFail,
};

/// Leaves one body per function and per inlinee, and warns of the samples set aside. Totals of
/// callers stay as they are. Under kFail, throws CheckFailed on a conflict.
void settle_conflicts(Profile& profile, OnConflict rule, const names::Pool& pool,
                      const std::vector<std::string>& inputs, const Warn& warn);

}  // namespace profpipe::sample
