// Bodies of one function with different CFG checksums. Their probe ids mean different blocks, so
// they are never added.
#pragma once

#include <string>
#include <vector>

#include "kind/policy.h"
#include "sample/profile.h"
#include "support/error.h"

namespace profpipe::sample {

using kind::OnConflict;

/// Leaves one body per function and per inlinee, and warns of the samples set aside. Totals of
/// callers stay as they are. Under kFail, throws CheckFailed on a conflict.
///
/// Of equally heavy bodies the smaller checksum stays. kFirst is LLVM's rule: if the first checksum
/// is 0, the second body is added to it.
void settle_conflicts(Profile& profile, OnConflict rule, const names::Pool& pool,
                      const std::vector<std::string>& inputs, const Warn& warn);

}  // namespace profpipe::sample
