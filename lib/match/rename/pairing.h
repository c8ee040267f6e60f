// Decides which new function each old one has become.
//
// Forced pairs and unchanged names are settled first. The rest proceeds in rounds: each unpaired
// function collects candidates, those with a clear lead are accepted, and the new pairs supply
// substitutions and paired callers for the next round. The required lead shrinks from phase to
// phase, so that doubtful cases are decided last, with the most evidence.
#pragma once

#include "match/rename/overrides.h"
#include "match/state.h"
#include "support/error.h"

namespace profpipe::match {

/// Fills in `state.pairs`.
void pair_functions(MatchState& state, const Overrides& overrides, const Warn& warn);

}  // namespace profpipe::match
