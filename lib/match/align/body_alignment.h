// Poses the alignment problem for one old body, given the pairs of functions found so far.
#pragma once

#include "match/align/alignment.h"
#include "match/state.h"

namespace profpipe::match {

/// Aligns an old body with a new function, whose anchors are `anchors`.
Alignment align_body(MatchState& state, const ProfiledBody& body, const Build::Function& function,
                     const Anchors& anchors);

}  // namespace profpipe::match
