// Follows profiled calls into new helpers, as when a part of a function was extracted.
#pragma once

#include <map>
#include <vector>

#include "match/sample/inline_forest.h"
#include "match/state.h"

namespace profpipe::match {

/// Raises the estimates for the new helpers that have taken over a call of `node`. Together, their
/// sites must run as often as that call did. `counts` has an estimate for each site of `locations`,
/// and `stray_calls` has the node's call targets that fit none of them.
void follow_extracted_calls(std::vector<uint64_t>& counts, const MatchState& state,
                            const InlineForest::Node& node,
                            const std::map<Name, double>& stray_calls,
                            const symbols::LocationTable& locations);

}  // namespace profpipe::match
