// Evidence for a rename from the bodies of two functions, apart from their place in the call graph.
#pragma once

#include "match/state.h"

namespace profpipe::match {

/// The mean of two ratios: that of the lengths, and the share of old locations that still exist at
/// the same offsets. This is cheap, but any two long functions of one length look alike.
float body_similarity(const MatchState& state, const ProfiledBody& body,
                      const symbols::LocationTable& locations);

/// Aligns the bodies, and fills in how much of their code has a counterpart. In
/// Evidence::alignment, new code counts only in blocks that the old counts say have run, since a
/// profile may lack the rest.
void add_alignment(const MatchState& state, const ProfiledBody& body,
                   const Build::Function& function, Candidate& candidate);

}  // namespace profpipe::match
