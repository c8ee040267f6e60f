// Evidence for a rename from the bodies of two functions, apart from their place in the call graph.
#pragma once

#include "match/state.h"

namespace profpipe::match {

/// The mean of two ratios: that of the lengths, and the share of old locations that still exist at
/// the same offsets. This is cheap, but any two long functions of one length look alike.
float body_similarity(const MatchState& state, const ProfiledBody& body,
                      const symbols::LocationTable& locations);

/// Aligns the bodies, and returns the share of their code that has a counterpart. New code is
/// counted only in blocks that the old counts say have run, since a profile may lack the rest.
float aligned_share(const MatchState& state, const ProfiledBody& body,
                    const Build::Function& function);

}  // namespace profpipe::match
