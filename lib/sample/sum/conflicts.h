// Resolves conflicts between bodies of one function that have different CFG checksums. Their probe
// ids refer to different blocks, so their counts are never added.
#pragma once

#include <string>
#include <vector>

#include "kind/policy.h"
#include "sample/profile.h"
#include "support/error.h"

namespace profpipe::sample {

using kind::OnConflict;

/// Keeps one body for each function and inlinee, and warns about the samples that are dropped. The
/// totals of callers are unchanged. Under kFail, throws CheckFailed on a conflict.
///
/// If two bodies have the same total, the smaller checksum wins. kFirst is LLVM's rule, under which
/// the second body is added to the first if the first has the checksum 0.
void settle_conflicts(Profile& profile, OnConflict rule, const names::Pool& pool,
                      const std::vector<std::string>& inputs, const Warn& warn);

}  // namespace profpipe::sample
