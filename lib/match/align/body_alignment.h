// Poses the alignment problem for one old body, given the pairs of functions found so far.
#pragma once

#include "match/align/alignment.h"
#include "match/state.h"

namespace profpipe::match {

/// Whether a new anchor calls the counterpart of a function that an old one called.
bool keeps_a_call(const MatchState& state, const Anchor& from, const Anchor& to);

/// The offset that stands for line 0 in an old body, if it has counts there. That offset changes
/// whenever a function moves within its file.
std::optional<uint32_t> line_zero_of(const MatchState& state, const ProfiledBody& body,
                                     const Build::Function& function);

/// Aligns an old body with a new function, whose anchors are `anchors`.
Alignment align_body(const MatchState& state, const ProfiledBody& body,
                     const Build::Function& function, const Anchors& anchors);

}  // namespace profpipe::match
