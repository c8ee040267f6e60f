// Finds the aligned counts that would do more harm than good.
//
// The aligner gives a place to as many counts as it can, even if their lines were deleted. clang
// infers a missing count from the counts around it, but believes a wrong one.
#pragma once

#include <vector>

#include "match/align/alignment.h"
#include "match/state.h"

namespace profpipe::match {

/// For each old anchor of `body`, whether to drop its count. `anchors` are those of `function`.
std::vector<bool> anchors_in_doubt(const MatchState& state, const ProfiledBody& body,
                                   const Build::Function& function, const Anchors& anchors,
                                   const Alignment& alignment);

}  // namespace profpipe::match
