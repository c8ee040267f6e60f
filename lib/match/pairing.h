// Deciding which new function each old one has become.
//
// Names settle what they can at once. The rest goes in rounds: each unpaired function gathers
// claims, the clear ones are granted, and those pairs teach substitutions and place callers for the
// next round. The margin that makes a claim clear shrinks only when a round gains nothing, so
// doubtful cases are decided with the most evidence.
#pragma once

#include "match/overrides.h"
#include "match/programs.h"
#include "support/error.h"

namespace profpipe::match {

/// Fills in `programs.pairs`.
void pair_functions(Programs& programs, const Overrides& overrides, const Warn& warn);

}  // namespace profpipe::match
