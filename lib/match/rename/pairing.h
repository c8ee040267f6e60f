// Decides which new function each old one has become.
//
// Forced pairs, unchanged names and changed prefixes are settled first. The rest proceeds in
// rounds: each unpaired function collects candidates, those with a clear lead are accepted, and the
// new pairs supply substitutions and paired callers for the next round. The required lead shrinks
// from phase to phase, so that doubtful cases are decided last, with the most evidence. Finally,
// the call sites that are still unexplained show which functions were split or merged.
#pragma once

#include "match/rename/overrides.h"
#include "match/rename/tuning.h"
#include "match/state.h"
#include "support/error.h"

namespace profpipe::match {

/// Fills in `state.pairs`, with no inferred pair below `min_confidence`.
void pair_functions(MatchState& state, const Overrides& overrides, const Warn& warn,
                    float min_confidence = kRenameTuning.confidence.minimum);

/// The first step of that alone: pairs the unpaired functions whose names the new build has.
void pair_same_names(MatchState& state);

}  // namespace profpipe::match
